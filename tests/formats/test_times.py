import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact.formats.values import as_seconds

HOUR = 3600


def script(stamps):
    return "\n".join(f"[{stamp}] Ann: Hi." for stamp in stamps)


def table(stamps):
    return "time,speaker,text\n" + "\n".join(f"{stamp},Ann,Hi." for stamp in stamps)


@pytest.mark.parametrize("layout", [script, table])
@pytest.mark.parametrize(
    ("stamps", "starts"),
    [
        (["23:59:58", "00:00:03"], [24 * HOUR - 2, 24 * HOUR + 3]),
        (["23:59", "00:01", "00:02"], [24 * HOUR - 60, 24 * HOUR + 60, 24 * HOUR + 120]),
        (["11:59 pm", "12:01 a.m."], [24 * HOUR - 60, 24 * HOUR + 60]),
        (["18:00:00", "23:00:00", "01:00:00"], [18 * HOUR, 23 * HOUR, 25 * HOUR]),
        (["12:59", "1:01"], [13 * HOUR - 60, 13 * HOUR + 60]),
        (["23:59", "24:01"], [1439, 1441]),
    ],
)
def test_times_of_day_go_on_where_the_clock_goes_round(read, layout, stamps, starts):
    assert [u.start for u in read(layout(stamps))[0]] == starts


def test_an_utterance_may_span_midnight(timed):
    assert timed("start,end,text\n23:59:58,00:00:02,Hi") == [(None, 24 * HOUR - 2, 24 * HOUR + 2, "Hi")]


@pytest.mark.parametrize(
    ("stamps", "starts"),
    [(["07:00", "23:30", "00:10", "23:40"], [420, 1410, 10, 1420]), (["1439", "1"], [1439, 1])],
)
def test_a_table_in_another_order_keeps_its_times(read, stamps, starts):
    assert [u.start for u in read(table(stamps))[0]] == starts


def test_a_script_whose_times_start_again_keeps_its_order(read, caplog):
    assert [u.start for u in read(script(["00:10", "22:10", "00:05"]))[0]] == [10, 1330, None]
    assert "times that go backwards" in caplog.text


def test_a_clock_time_is_never_milliseconds(timed):
    assert timed("start,end,text\n00:00:01,00:05:00,Hello") == [(None, 1, 300, "Hello")]


def test_minutes_that_a_spreadsheet_took_for_hours(timed):
    assert timed("start,end,text\n00:58:00,01:02:00,Is it far?") == [(None, 58, 62, "Is it far?")]


@given(st.integers(0, 30 * HOUR * 1000), st.sampled_from(".,"))
def test_a_clock_gives_the_same_number_as_its_seconds(milliseconds, point):
    minutes, rest = divmod(milliseconds, 60_000)
    seconds = f"{rest // 1000:02}{point}{rest % 1000:03}"
    assert as_seconds(f"{minutes // 60:02}:{minutes % 60:02}:{seconds}") == milliseconds / 1000
    assert as_seconds(f"{minutes:02}:{seconds}") == milliseconds / 1000


@pytest.mark.parametrize("starts", ["0,5 1,065", "0.500 1.065", "1,065 1,065"])
def test_three_decimals_are_not_thousands(read, starts):
    assert read("start;text\n" + "".join(f"{start};hi\n" for start in starts.split()))[0][-1].start == 1.065

import pytest

TALK = [("Ann Lee", "Ready? Go on."), ("Bo", "Yes.")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee: Ready? Go on.\nBo:Yes.",
        "Interview 4\nDate: 3 May\n\nAnn Lee:\nReady?\n\nGo on.\n[door slams]\nBo:\tYes.",
        "**Ann Lee:** Ready? Go on.\n**Bo**: Yes.",
        "[Ann\xa0Lee]: Ready? Go on.\n\x1b[32m[Bo]: Yes.\x1b[0m",
        "01 Ann Lee: Ready?\n02   Go on.\n03 Bo: Yes.",
        "[03/05/2024, 23:59:01] Ann Lee: Ready? Go on.\n[04/05/2024, 00:00:02] Bo: Yes.",
    ],
)
def test_layouts(said, text):
    assert said(text) == TALK


@pytest.mark.parametrize(
    "text",
    [
        "[00:04] Ann Lee: Ready? Go on.\n[01:02] Bo: Yes.",
        "Ann Lee (00:04): Ready? Go on.\nBo [00:01:02]: Yes.",
        "Ann Lee: (00:04) Ready? Go on.\nBo: [01:02] Yes.",
        "Ann Lee (00:04):\nReady? Go on.\n\nBo (01:02):\nYes.",
        "SUMMARY KEYWORDS\ngo\nSPEAKERS\nAnn Lee, Bo\n\nAnn Lee  0:04\nReady?\nGo on.\n\nBo  1:02\nYes.",
        "Standup\nAnn Lee started transcription\nAnn Lee   0:04\nReady? Go on.\nBo   1:02\nYes.",
        "00:00:04 Ann Lee\nReady? Go on.\n00:01:02 Bo\nYes.",
        "00:00:04\nAnn Lee: Ready? Go on.\n00:01:02\nBo: Yes.\nTranscription ended after 00:01:05",
        "00:00:04 From Ann Lee to Everyone:\n\tReady? Go on.\n00:01:02 From Bo to Everyone:\n\tYes.",
    ],
)
def test_layouts_with_times(timed, text):
    assert timed(text) == [("Ann Lee", 4, None, "Ready? Go on."), ("Bo", 62, None, "Yes.")]


@pytest.mark.parametrize(
    "line",
    [
        "Here's the thing: it broke.",
        "Note: it broke.",
        "reasons: it broke.",
        "https://example.org/a is down",
        "See https://example.org",
        "10:30 works for me",
        "At 10:30",
        "Tuesday at 10:30 works",
        "C:\\temp is full",
        "I told Bo: no",
    ],
)
def test_a_colon_is_not_always_a_speaker(said, line):
    assert said(f"Ann: So.\n{line}\nBo: Oh.") == [("Ann", f"So. {line}"), ("Bo", "Oh.")]
    assert said(f"so\n{line}\noh") == [(None, "so"), (None, line), (None, "oh")]


def test_a_time_can_be_an_answer(said):
    assert said("Ann: When?\nBo: 10:30\nAnn: Fine") == [("Ann", "When?"), ("Bo", "10:30"), ("Ann", "Fine")]


def test_names_in_lower_case(said):
    assert said("ann lee: hi\nbot: hello") == [("ann lee", "hi"), ("bot", "hello")]


def test_tabs_in_place_of_colons(said):
    assert said("Ann\thi\nBo\tyo\nAnn\tbye\n", "a.txt") == [("Ann", "hi"), ("Bo", "yo"), ("Ann", "bye")]


def test_old_teams_counts_milliseconds_without_padding(timed):
    assert timed("0:0:2.90 --> 0:0:4.480\nAnn Lee\nHi") == [("Ann Lee", 2.09, 4.48, "Hi")]


def test_what_is_left_out_is_reported(said, caplog):
    said("Interview 4\nAnn: hi\n[door]\nBo: yo")
    assert "'[door]', 'Interview 4'" in caplog.text


@pytest.mark.parametrize("header", [[], [["Speaker", "Text"]]])
def test_a_table_in_word(said, zipped, header):
    rows = "".join(
        "<tr>" + "".join(f"<tc><p><r><t>{cell}</t></r></p></tc>" for cell in row) + "</tr>"
        for row in header + TALK
    )
    assert (
        said(zipped({"word/document.xml": f'<document xmlns="w"><body><tbl>{rows}</tbl></body></document>'}))
        == TALK
    )


def test_tracked_changes_in_word(said, zipped):
    runs = "<r><t>Ann: it </t></r><del><r><delText>was</delText></r></del><ins><r><t>is</t></r></ins>"
    assert said(zipped({"word/document.xml": f'<document xmlns="w"><p>{runs}</p></document>'})) == [
        ("Ann", "it is")
    ]


def test_names_that_look_like_other_things(said):
    assert [who for who, _ in said("Subject: a\nSo Yeon Kim: b\nSubject: c")] == [
        "Subject",
        "So Yeon Kim",
        "Subject",
    ]


def test_numbered_speakers_need_no_colon(said):
    assert said("[Speaker 1] [laughs] hi\n(speaker 0) yo") == [
        ("Speaker 1", "[laughs] hi"),
        ("speaker 0", "yo"),
    ]


def test_speech_is_not_a_header(said):
    assert said("Ann: call, text, speaker\nBo: yo") == [("Ann", "call, text, speaker"), ("Bo", "yo")]


@pytest.mark.parametrize("dash", "-–—")
def test_a_dash_may_follow_each_name(said, dash):
    turns = [*TALK, ("Ann Lee", "Good - thanks.")]
    assert said("\n".join(f"{name} {dash} {text}" for name, text in turns)) == turns


def test_other_dashes_part_nothing(said):
    speech = ["Well - maybe.", "Right - go on.", "It is late.", "Well - no."]
    assert said("\n".join(speech)) == [(None, line) for line in speech]
    turns = [("Ann - Sales", "Hi."), ("Bo - IT", "Hello."), ("Ann - Sales", "Bye.")]
    assert said("\n".join(map(": ".join, turns))) == turns


@pytest.mark.parametrize("turn", ["{} ({} PM): {}\n", "{}  {}\u202fp.m.\n{}\n"])
def test_a_time_of_day_beside_the_name(timed, turn):
    text = turn.format("Ann", "1:00", "Ready?") + turn.format("Bo", "1:01", "Yes.")
    assert timed(text) == [("Ann", 13 * 3600, None, "Ready?"), ("Bo", 13 * 3600 + 60, None, "Yes.")]


def test_a_name_may_have_a_line_to_itself(said):
    assert said("\n\n".join(map("\n".join, TALK * 2))) == TALK * 2
    speech = ["Right", "so we left", "Sure", "and came back", "Right", "that was all"]
    assert said("\n".join(speech)) == [(None, line) for line in speech]


def test_time_codes_inside_turns_are_not_words(said):
    assert said("Ann Lee: Ready? [00:01:02] Go on. #00:01:04-5#\nBo: Yes. #00:01:06-1#") == TALK

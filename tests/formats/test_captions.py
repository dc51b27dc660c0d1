import pytest

from dialact.conversation import Word

SRT = "1\n00:00:01,000 --> 00:00:02,59\nAnn: I have\n\n2\n00:00:03,000 --> 00:00:04,000\n42\n\n"


def vtt(*cues):
    return "WEBVTT\n\n" + "\n\n".join(
        f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}" for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\r\r\n").rstrip().replace("\r\r\n42", "\n42"),
        SRT.replace("\n", " \n"),
        SRT.replace("-->", "->"),
        "WEBVTT\n\nNOTE by hand\n\na\n1.0 --> 2.59 line:0\nAnn: I\n\nhave\n\n"
        "NOTE x\n\nb\n0:03 --> 0:04\n<i>42</i>",
    ],
)
def test_no_cue_or_word_is_lost(timed, text):
    assert timed(text) == [("Ann", 1, 2.59, "I have"), ("Ann", 3, 4, "42")]


def test_two_voices_in_a_cue(said):
    assert said(vtt("<v.loud A &amp; B>x < y</v> <v C>R&notes</v>")) == [("A & B", "x < y"), ("C", "R&notes")]
    assert said(vtt("Ann: hi\nBo: yo")) == [("Ann", "hi"), ("Bo", "yo")]


def test_a_bare_cue_is_nobodys_where_every_cue_is_named(said):
    assert said(vtt("Ann: a", "Ann: b", "c", "Bo: d"))[2] == (None, "c")


def test_one_colon_makes_no_speaker(said):
    assert said(vtt("a", "Chapter Two: b", "c"))[1] == (None, "Chapter Two: b")


def test_rolling_captions_keep_a_real_repeat(read):
    (talk,) = read(vtt(" \nno<00:00.500><c> no</c>", "no no\n ", "no no\nno<00:02.500><c> no</c>"))
    assert [u.words for u in talk] == [[Word("no", 0), Word("no", 0.5)], [Word("no", 2), Word("no", 2.5)]]


def test_highlighted_words_give_word_times(read):
    (talk,) = read(vtt("<u>oh</u> no", "oh no", "oh <u>no</u>", "<u>oh</u> no", "oh <u>no</u>"))
    assert [(u.text, u.start, u.end) for u in talk] == [("oh no", 0, 3), ("oh no", 3, 5)]
    assert talk[0].words == [Word("oh", 0, 1), Word("no", 2, 3)]


def test_a_line_break_tag_parts_words(said):
    assert said(vtt("hello<br>there")) == [(None, "hello there")]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialact import formats
from dialact.conversation import Conversation, Utterance, Word
from dialact.errors import InputError
from dialact.formats.timeline import Interval, best_matches


def grid(tiers):
    """A TextGrid in short form; every interval is a second long."""
    lines = ['"ooTextFile" "TextGrid" 0 9 <exists>', str(len(tiers))]
    for name, texts in tiers.items():
        lines.append(f'"IntervalTier" "{name}" 0 9 {len(texts)} ! a "comment" 7')
        lines += [f'{n} {n + 1} "{text}"' for n, text in enumerate(texts)]
    return "\n".join(lines)


def test_tiers_are_known_by_their_names(read, caplog):
    tiers = {
        "A - phones": ["HH"],
        "A - words": ["hi"],
        "A": ["Hi."],
        "utt@B": ["", "Yo."],
        "gaze": ["up"],
        "B_DA": ["", "b"],
        "Dialogue act": ["fp", "x"],
    }
    assert read(grid(tiers))[0].utterances == [
        Utterance("Hi.", "A", 0, 1, [Word("hi", 0, 1)], act="fp"),
        Utterance("Yo.", "B", 1, 2, act="b"),
    ]
    assert "'A - phones', 'gaze'" in caplog.text


def test_tiers_can_be_named(read):
    tiers = {"notes A": ["hi"], "B": ["x"], "A coding": ["fp"]}
    (talk,) = read(grid(tiers), speech_tiers=["notes*"], label_tiers=["* coding"])
    assert [(u.speaker, u.text, u.act) for u in talk] == [("A", "hi", "fp")]
    with pytest.raises(InputError, match="no tier 'C' among 'notes A', 'B'"):
        read(grid(tiers), speech_tiers=["C"])


def test_labels_cut_a_tier_of_words(read):
    (talk,) = read(grid({"words": ["yes", "go", "sp"], "acts": ["ny", "ad"]}))
    assert [(u.text, u.act) for u in talk] == [("yes", "ny"), ("go", "ad")]


def test_chat(read):
    lines = [
        "@Begin",
        "*CHI:\t&-um <I want> [/] I 0v wan(t) &+co &=cries (.)",
        "\tcookie@f xxx ‡ Mo:m +... [+ IMP] \x151500_2500\x15",
        "%spa:\t$RP",
        "%cod:\tx",
    ]
    assert read("\n".join(lines))[0][0] == Utterance(
        "um I want I want co- cookie, Mom...", "CHI", 1.5, 2.5, act="$RP"
    )
    assert read("\n".join(lines), label_tiers=["cod"])[0][0].act == "x"


def test_stm(timed):
    stm = ";; x\nr 1 B 2.0 3.0 <O,F> { um / uh } no { @ / a }\nr 1 A 0.0 1.0 <laugh> hi\nr 1 A 4.0 5.0\n"
    assert timed(stm) == [("A", 0, 1, "<laugh> hi"), ("B", 2, 3, "um no")]


def test_speakers_from_rttm(said, tmp_path):
    #  ann [     ]
    #  bo          [     ]
    #      hi  there yo     late
    turns = [
        f"SPEAKER r 1 {start} 1.0 <NA> <NA> {name} <NA> <NA>" for start, name in ((0, "ann"), (1.2, "bo"))
    ]
    (tmp_path / "talk.rttm").write_text("\n".join(turns))
    ctm = "r 1 0.0 0.4 hi\nr 1 0.7 0.6 there\nr 1 1.4 0.2 yo\nr 1 2.3 0.1 late\n"
    assert said(ctm, rttm=tmp_path) == [("ann", "hi there"), ("bo", "yo late")]
    assert said("start,end,text\n1.1,2,yo", rttm=tmp_path / "talk.rttm") == [("bo", "yo")]


def test_one_file_per_speaker():
    left = Conversation([Utterance("a", "SPEAKER_00", 0), Utterance("c", "SPEAKER_00", 2)], "left.json")
    right = Conversation([Utterance("b", "SPEAKER_00", 1)], "right.json")
    named = Conversation([Utterance("d", "Ann", 3)], "third.json")
    joined = formats.join_speakers([left, right, named])
    assert [(u.speaker, u.text) for u in joined] == [
        ("left", "a"),
        ("right", "b"),
        ("left", "c"),
        ("Ann", "d"),
    ]
    with pytest.raises(InputError, match="has no times"):
        formats.join_speakers([left, Conversation([Utterance("x")])])


intervals = st.builds(
    lambda start, size: Interval(start, start + size, ""), st.integers(0, 30), st.integers(0, 9)
)


@given(st.lists(intervals), st.lists(intervals, min_size=1))
def test_best_matches_against_brute_force(items, candidates):
    def shared(a, b):
        return min(a.end, b.end) - max(a.start, b.start)

    for item, match in zip(items, best_matches(items, candidates, or_nearest=True), strict=True):
        assert shared(item, match) == max(shared(item, candidate) for candidate in candidates)


def test_sentences_are_speech_whatever_the_tier_is_called(said):
    tiers = {"DA": ["so here we are"], "Bo_words": ["", "yes so we are", "and here we stay"]}
    assert [speaker for speaker, _ in said(grid(tiers))] == ["DA", "Bo", "Bo"]


def eaf(parent_of_gloss):
    """A child tier, its parent, and then their speech tier."""

    def tier(name, annotation, text):
        tag = annotation.split()[0]
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        return f'<TIER TIER_ID="{name}"><ANNOTATION><{annotation}>{value}</{tag}></ANNOTATION></TIER>'

    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}500"/>' for n in (1, 2))
    return (
        f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>"
        + tier("act", 'REF_ANNOTATION ANNOTATION_ID="c" ANNOTATION_REF="b"', "fp")
        + tier("gloss", f'REF_ANNOTATION ANNOTATION_ID="b" ANNOTATION_REF="{parent_of_gloss}"', "greeting")
        + tier("Ann", 'ALIGNABLE_ANNOTATION ANNOTATION_ID="a" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"', "Hi.")
        + "</ANNOTATION_DOCUMENT>"
    )


def test_elan_times_come_down_through_parents(read):
    assert read(eaf("a"))[0].utterances == [Utterance("Hi.", "Ann", 1.5, 2.5, act="fp")]
    with pytest.raises(InputError, match="which has no time"):
        read(eaf("c"))

import pytest

from dialact import DialactError
from dialact.corpora import CORPORA, ami, corpus_at, dstc2, maptask, mrda, swda_asr
from dialact.corpora.splits import members
from dialact.labels import labels_of
from dialact.schemes import load_scheme
from dialact.sources.ngram.ranking import word_errors

NITE = 'xmlns:nite="http://nite.sourceforge.net/"'


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"<nite:root {NITE}>{text}</nite:root>" if name.endswith("xml") else text)


@pytest.mark.parametrize(
    ("name", "conversations", "labels"),
    [("ami", 20, 15_845), ("dstc2", 1117, 19_780), ("maptask", 13, 2766), ("mrda", 11, 16_203)],
)
def test_a_test_split_is_whole_ordered_and_in_its_scheme(corpus, name, conversations, labels):
    assert corpus_at(corpus(name)) is CORPORA[name]
    found = list(CORPORA[name].read(corpus(name), "test"))
    assert (len(found), labels_of(found).total()) == (conversations, labels)
    assert labels_of(found).keys() <= set(load_scheme(CORPORA[name].scheme).tags)
    for conversation in found:
        assert [u.id for u in conversation] == list(range(len(conversation)))
        assert all(u.start <= u.end for u in conversation if u.span)


@pytest.mark.parametrize("name", ["maptask", "mrda"])
def test_splits_share_nothing(name):
    names = [own for split in ("train", "valid", "test") for own in members(name, split)]
    assert len(names) == len(set(names)) == {"maptask": 128, "mrda": 73}[name]


def test_dstc2_has_the_published_word_error_and_the_feedback(corpus):
    calls = list(dstc2.calls(corpus("dstc2"), "test"))
    turns = [u for call in calls for u in call.conversation() if u.speaker == dstc2.USER]
    for turn in turns:
        turn.nbest = turn.nbest[:1]
    assert word_errors(turns).sum() / sum(len(u.text.split()) for u in turns) == pytest.approx(
        0.322, abs=0.001
    )
    assert {call.success for call in calls} == {True, False}
    assert {call.rating for call in calls} <= {1, 2, 3, 4, 5, 6}


def test_mrda_classes_follow_the_published_map(corpus):
    pairs = [line.split() for line in (corpus("mrda") / "basic_da_map.txt").read_text().splitlines()]
    assert [tag for tag, known in pairs if "|" not in tag and mrda.basic_class(tag) != known] == [
        "br^rt",
        "z",
    ]


def test_mrda_cuts_joined_acts_and_drops_telling_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(mrda, "members", lambda *_: ["B1"])
    times = "XXXX+XXXX+{@reject@}|1+1.5+right|2+2.4+so|2.4+3+the"
    write(
        tmp_path, {"B1.dadb": f"1,3,k,A,{times},s^bk|s.%--,c0,me1,,,", "B1.trans": "k,right . | so - the ==,"}
    )
    [meeting] = mrda.read(tmp_path, "test")
    assert [(u.text, u.act, u.start, u.end) for u in meeting] == [
        ("right.", "S", 1, 1.5),
        ("so the", "D", 2, 3),
    ]


def test_maptask_ranges_skip_silence_and_have_gaps(tmp_path, monkeypatch):
    monkeypatch.setattr(maptask, "members", lambda *_: ["q1"])
    units = '<tu id="1" start="0" end="1">go</tu><sil id="4"/><tu id="9" start="2" end="3">left</tu>'
    move = '<move label="instruct"><nite:child href="f#id(1)..id(9)"/></move>'
    files = {"timed-units/q1.g.timed-units.xml": units, "moves/q1.g.moves.xml": move}
    write(tmp_path / "Data", files | {name.replace(".g.", ".f."): "" for name in files})
    [[move]] = maptask.read(tmp_path, "test")
    assert (move.text, move.speaker, move.act, move.span) == ("go left", "giver", "instruct", (0, 3))

    (tmp_path / "Data/moves/q1.f.moves.xml").write_text("<cut")
    with pytest.raises(DialactError, match=r"not laid out as published: q1\.f\.moves\.xml"):
        list(corpus_at(tmp_path).read(tmp_path, "test"))


def test_ami_replies_follow_questions(corpus):
    meeting = next(ami.read(corpus("ami"), "test"))
    answers = [u for u in meeting if u.reply_to is not None and meeting[u.reply_to].act == "el.inf"]
    assert len(answers) > 5
    assert sum(meeting[u.reply_to].start < u.start for u in answers) > 0.8 * len(answers)
    assert sum(meeting[u.reply_to].text.endswith("?") for u in answers) > 0.5 * len(answers)


def test_recognized_words_land_in_their_utterances(corpus):
    for name in ("swda", "swda_timed"):
        corpus(name)
    rows = [u for call in swda_asr.read(corpus("swda_asr"), "test") for u in call]
    assert len(rows) == 3966
    assert 0.15 < word_errors(rows).sum() / sum(len(u.words) for u in rows) < 0.23

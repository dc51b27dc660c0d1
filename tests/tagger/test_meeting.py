"""The bundled model for commercial use does all that the default does, with nothing borrowed from it."""

import zlib

import pytest

import dialact
from dialact import Conversation, Utterance, Word
from dialact.tagger import folder
from dialact.tagger.locate import BUNDLED

TALK = [
    ("Ann", "Did you rerun the experiment?"),
    ("Bo", "Yes. I ran it last night with the"),
    ("Cleo", "Uh-huh."),
    ("Bo", "new features."),
    ("Ann", "That's great. How long did it take?"),
    ("Bo", "It took about two hours."),
]


@pytest.fixture
def meeting(monkeypatch):
    tagger = dialact.load("meeting")
    monkeypatch.setattr(folder, "locate", lambda model: pytest.fail(f"it loaded '{model}'"))
    return tagger


def test_its_card_allows_commercial_use(meeting):
    assert meeting.card.licence.startswith("CC BY 4.0")
    assert "Switchboard" not in meeting.card.data


def test_it_finds_utterances_groups_and_answers(meeting):
    tagged = meeting.tag(TALK)
    assert [(u.group, u.text, u.reply_to) for u in tagged][:4] == [
        ("question", "Did you rerun the experiment?", None),
        ("agreement", "Yes.", 0),
        ("statement", "I ran it last night with the new features.", None),
        ("backchannel", "Uh-huh.", None),
    ]
    assert [row["questions"] for row in dialact.tabulate(tagged, "speakers", meeting)] == [2, 0, 0]
    assert "CC BY 4.0" in dialact.to_html(Conversation([Utterance("Is it ready?", "Ann")]), meeting)


def test_it_cuts_bare_timed_words(meeting):
    words = ["we", "finished", "the", "report", "yesterday", "did", "you", "get", "a", "copy"]
    starts = [0.3 * place + 0.5 * (place > 4) for place in range(len(words))]
    timed = [Word(word, start, start + 0.3) for word, start in zip(words, starts, strict=True)]
    tagged = meeting.tag(
        [Utterance(" ".join(words), "A", words=timed), Utterance("yes i did", "B", 4.0, 4.6)]
    )
    assert [(u.group, u.start) for u in tagged][:2] == [("statement", 0), ("question", 2.0)]


def test_it_judges_wordless_speech_itself(meeting):
    rows = [
        Utterance("So we trained it on the whole set, and then we tested it on the meetings.", "A", 0, 5),
        Utterance("", "B", 2.5, 2.8),
    ]
    assert "feedback" in meeting.scheme[meeting.tag(rows)[-1].act].roles


def test_it_decides_live(meeting):
    live = meeting.stream()
    live.note("agent", "Your parcel left on Monday and it should")
    assert live.hear("caller", "uh-huh").takes_floor < 0.5
    assert live.hear("caller", "wait what about the other one").takes_floor > 0.5


def test_the_models_leave_room_for_the_code_in_a_wheel_of_60_megabytes():
    packed = sum(len(zlib.compress(path.read_bytes())) for path in BUNDLED.rglob("*") if path.is_file())
    assert packed < 59_000_000

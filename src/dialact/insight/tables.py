"""The tables of a conversation. A cell is None where the input can't tell."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import median
from typing import Any

from dialact.conversation import Conversation, Utterance
from dialact.errors import InputError
from dialact.insight.analysis import Analysis
from dialact.insight.moves import AGREES, ASKS, DISAGREES, can_tell
from dialact.insight.timing import talk_time
from dialact.schemes import GROUPS, Scheme

Row = dict[str, Any]

log = logging.getLogger("dialact")


def speakers(analysis: Analysis) -> list[Row]:
    """A row per speaker, and one for all the talk whose speaker is unknown."""
    talk, scheme = analysis.conversation, analysis.scheme
    places = _by_speaker(analysis)
    seconds = {speaker: talk_time([talk[i] for i in own]) for speaker, own in places.items()}
    total = sum(filter(None, seconds.values()))
    told = {trait: can_tell(scheme, trait) for trait in (ASKS, "backchannel", AGREES, DISAGREES)}
    statuses = Counter((talk[q.place].speaker, q.status) for q in analysis.questions)
    cuts = analysis.interruptions
    made, suffered = (Counter(talk[pair[side]].speaker for pair in cuts or ()) for side in (0, 1))

    def row(speaker: str | None, own: list[int]) -> Row:
        traits = Counter(trait for i in own for trait in analysis.moves[i])
        has_acts = any(talk[i].act is not None for i in own)  # the user in an agent's log has none
        count = {trait: traits[trait] if known and has_acts else None for trait, known in told.items()}
        among_others = speaker is not None and len(places) > 1
        linked = among_others and told[ASKS]
        first_answers = {analysis.links[i]: i for i in reversed(own) if i in analysis.links}
        delays = [delay for i in first_answers.values() if (delay := analysis.delay(i)) is not None]
        time = seconds[speaker]
        return {
            "conversation": talk.name,
            "speaker": speaker,
            "utterances": len(own),
            "words": sum(_words(talk[i]) for i in own),
            "talk_seconds": _rounded(time),
            "talk_share": _rounded(time / total) if time is not None and total else None,
            "questions": count[ASKS],
            "questions_unanswered": statuses[speaker, "unanswered"] if linked and has_acts else None,
            "answers_given": len(first_answers) if linked else None,
            "response_delay": _rounded(median(delays)) if delays else None,
            "backchannels": count["backchannel"],
            "agreements": count[AGREES],
            "disagreements": count[DISAGREES],
            "interruptions": made[speaker] if among_others and cuts is not None else None,
            "interrupted": suffered[speaker] if among_others and cuts is not None else None,
        }

    return [row(speaker, own) for speaker, own in places.items()]


def questions(analysis: Analysis) -> list[Row]:
    """A row per question, with its first answer."""
    talk = analysis.conversation
    rows = []
    for question in analysis.questions:
        asked, first = talk[question.place], next((talk[i] for i in question.answers), None)
        rows.append(
            {
                "conversation": talk.name,
                "id": asked.id,
                "start": asked.start,
                "speaker": asked.speaker,
                "question": asked.text,
                "status": question.status,
                "answer_id": first and first.id,
                "answered_by": first and first.speaker,
                "answer": first and first.text,
                "delay": _rounded(question.delay),
            }
        )
    return rows


def acts(analysis: Analysis) -> list[Row]:
    """A row for each act that a speaker uses, with its share of their utterances."""
    talk, scheme = analysis.conversation, analysis.scheme
    return [
        {
            "conversation": talk.name,
            "speaker": speaker,
            "act": tag,
            "name": scheme[tag].name if tag is not None and tag in scheme else tag,
            "group": scheme.group(tag),
            "utterances": count,
            "share": _rounded(count / len(own)),
        }
        for speaker, own in _by_speaker(analysis).items()
        for tag, count in Counter(talk[i].act for i in own).most_common()
    ]


def conversations(analysis: Analysis) -> list[Row]:
    """One row, with the share of the utterances in each group."""
    talk = analysis.conversation
    starts = [start for start, _ in analysis.edges if start is not None]
    ends = [end for _, end in analysis.edges if end is not None]
    statuses = Counter(question.status for question in analysis.questions)
    delays = [question.delay for question in analysis.questions if question.delay is not None]
    traits = Counter(trait for move in analysis.moves for trait in move)
    asks, groups = can_tell(analysis.scheme, ASKS), {act.group for act in analysis.scheme}
    row = {
        "conversation": talk.name,
        "speakers": len(talk.speakers) or None,
        "utterances": len(talk),
        "words": sum(map(_words, talk)),
        "seconds": _rounded(max(ends) - min(starts)) if starts and ends else None,
        "questions": len(analysis.questions) if asks else None,
        "questions_unanswered": statuses["unanswered"] if asks and len(talk.speakers) > 1 else None,
        "response_delay": _rounded(median(delays)) if delays else None,
        "interruptions": None if analysis.interruptions is None else len(analysis.interruptions),
    }
    return [
        row
        | {f"{g}_share": _rounded(traits[g] / len(talk)) if g in groups and talk else None for g in GROUPS}
    ]


TABLES: dict[str, Callable[[Analysis], list[Row]]] = {
    "speakers": speakers,
    "questions": questions,
    "acts": acts,
    "conversations": conversations,
}


def rows(kind: str, analyses: Iterable[Analysis]) -> Iterator[Row]:
    """One of TABLES, over many conversations."""
    if kind not in TABLES:
        raise InputError(f"there is no table of '{kind}'; the tables are {', '.join(TABLES)}")
    unknown, untold = [], []
    for analysis in analyses:
        if kind == "questions" and not can_tell(analysis.scheme, ASKS):
            untold.append(analysis.conversation.name)
        elif len(analysis.conversation.speakers) < 2 and kind != "acts":
            unknown.append(analysis.conversation.name)
        yield from TABLES[kind](analysis)
    _note(unknown, "the speakers aren't told apart, so who answers whom can't be told")
    _note(
        untold,
        "no act is known to ask, so questions can't be found; give the acts' roles with --scheme, "
        "or tag again with --retag and a model that knows questions",
    )


def _note(names: list[str], cause: str) -> None:
    if names:
        more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        log.warning("%s%s: %s", names[0], more, cause)


def header(kind: str) -> list[str]:
    """The columns, which a file needs even when it has no rows."""
    sample = Conversation([Utterance("", group="question")])
    return list(TABLES[kind](Analysis(sample, Scheme("", ())))[0])


def _by_speaker(analysis: Analysis) -> dict[str | None, list[int]]:
    places: dict[str | None, list[int]] = {}
    for index, utterance in enumerate(analysis.conversation):
        places.setdefault(utterance.speaker, []).append(index)
    return places


def _words(utterance: Utterance) -> int:
    return len(utterance.text.split())


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)

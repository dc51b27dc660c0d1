"""Finding which speaker of a log is the agent."""

from collections.abc import Sequence
from dataclasses import replace

from dialact.conversation import Conversation
from dialact.errors import InputError
from dialact.schemes import Scheme
from dialact.tables import listed

USUAL_NAMES = ("system", "sys", "assistant", "agent", "bot", "chatbot", "gpt", "model", "ai")
_SPEAKERS_SHOWN = 6


def with_agent(conversations: Sequence[Conversation], name: str | None = None) -> list[Conversation]:
    """The conversations of one log, each knowing the agent: the speaker named, or those with a usual name.

    They are judged together, so that a call in which the agent never spoke is no error.
    """
    wanted = USUAL_NAMES if name is None else (name.strip().casefold(),)
    speakers = dict.fromkeys(speaker for conversation in conversations for speaker in conversation.speakers)
    agents = frozenset(speaker for speaker in speakers if speaker.strip().casefold() in wanted)
    if name is not None and not agents and any(conversations):
        raise InputError(f"{_place(conversations[0])}: no speaker is called '{name}'; {_who(list(speakers))}")
    return [replace(conversation, agents=agents) for conversation in conversations]


def said_by_agent(conversation: Conversation) -> list[bool]:
    """For each row, whether it is the agent's."""
    agents = _agents(conversation)
    if conversation and not agents:
        raise InputError(
            f"{_place(conversation)}: can't tell who the agent is: {_who(conversation.speakers)}. "
            f"Name it with --agent (agent=...), or call it {', '.join(USUAL_NAMES[:5])}"
        )
    return [row.speaker in agents for row in conversation]


def to_label(conversation: Conversation, scheme: Scheme) -> list[bool]:
    """For each row, whether the scheme has a label for it."""
    return said_by_agent(conversation) if scheme.agent_only else [True] * len(conversation)


def remembering_agent(conversation: Conversation) -> Conversation:
    """So that a part of it still knows the agent, even if the agent is silent there."""
    agents = _agents(conversation)
    return conversation if None in agents else replace(conversation, agents=frozenset(filter(None, agents)))


def _agents(conversation: Conversation) -> frozenset[str | None]:
    """Failing a name, the agent is whoever has labels."""
    return (
        conversation.agents
        or with_agent([conversation])[0].agents
        or frozenset(row.speaker for row in conversation if row.label is not None)
    )


def _place(conversation: Conversation) -> object:
    return conversation.source or conversation.name


def _who(speakers: list[str]) -> str:
    if not speakers:
        return "the log names no speakers"
    return f"the speakers are {listed(list(map(repr, speakers)), _SPEAKERS_SHOWN)}"

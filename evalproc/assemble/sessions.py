"""When a session has fallen idle, and the conversation that its runs make."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from evalproc.assemble.groups import Closing, Group, Holder, Watermark
from evalproc.config.reading import JoinSettings
from evalproc.model import Content, Conversation, Message, Run, prompt_at

Amount = TypeVar("Amount", int, float)

_SESSION_WEIGHT, _TURN_WEIGHT = 450, 40
_NO_ANSWER = "(The user got no answer.)"


class _Session(Group):
    __slots__ = ("first", "fresh", "turns", "was_cut")

    def __init__(self) -> None:
        super().__init__()
        self.turns: list[int] = []
        self.first = inf
        self.fresh = False  # a turn has come since it was last judged
        self.was_cut = False

    @property
    def is_open(self) -> bool:
        return self.fresh

    @property
    def weight(self) -> int:
        return _SESSION_WEIGHT + _TURN_WEIGHT * len(self.turns)

    def receipts(self) -> list[int]:
        return self.turns

    def is_full(self, settings: JoinSettings) -> bool:
        return len(self.turns) > settings.max_turns

    def quiet_at(self, settings: JoinSettings) -> float:
        return self.last + settings.conversation_idle

    def too_old_at(self, settings: JoinSettings) -> float:
        return max(self.first + settings.max_conversation_age, self.last)

    def close(self, settings: JoinSettings, finished: list[int], *, cut: bool) -> Closing:
        closing = Closing(self.turns.copy(), self.size, cut or self.was_cut)
        self.fresh = False
        if cut:
            finished += self.turns
            self.turns, self.size, self.first, self.was_cut = [], 0, inf, True
        return closing


class Sessions(Holder[_Session]):
    def __init__(self, settings: JoinSettings, done: Watermark) -> None:
        super().__init__(settings, done, soonest=settings.conversation_idle, keep=settings.conversation_keep)

    def add(self, key: bytes, receipt: int, size: int, now: float) -> None:
        # A session that fell idle and resumed while nobody looked needs only its later verdict.
        self._close_if_due(key, now, only_if_done=True)
        session = self._take(key) or _Session()
        session.turns.append(receipt)
        session.first, session.fresh = min(session.first, now), True
        self._put_with(key, session, receipt, size, now)


def total(values: Iterable[Amount | None]) -> Amount | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def as_turn(run: Run) -> Run:
    """What a conversation needs of a run. Of an excluded one, that is only the fact."""
    if run.excluded_by:
        return Run(origin=run.origin, excluded_by=run.excluded_by)
    content = run.content
    messages = content.messages
    system = [message for message in messages[:1] if message.role == "system"]
    own = (*system, *messages[max(prompt_at(messages), len(system)) :])
    return replace(run, content=replace(content, messages=own, tool_definitions=""))


def in_order(turns: Iterable[Run]) -> list[Run]:
    """Each once, since a message may be queued twice."""
    once = {(turn.origin.start_ns, turn.origin.trace_id, turn.origin.span_id): turn for turn in turns}
    return [once[key] for key in sorted(once)]


def conversation_of(turns: list[Run], *, cut: bool = False) -> Conversation:
    """`turns` are `in_order`. A value that the last lacks is taken from the latest that has it."""
    last = turns[-1]
    content = Content(
        tuple(_messages(turns)),
        last.content.answer,
        truncated=any(turn.content.truncated for turn in turns),
        error=last.content.error,
    )
    changes: dict[str, Any] = {
        "content": content,
        "input_tokens": total(turn.input_tokens for turn in turns),
        "output_tokens": total(turn.output_tokens for turn in turns),
        "cost": total(turn.cost for turn in turns),
        "user": next((turn.user for turn in reversed(turns) if turn.user), ""),
        "attributes": {key: value for turn in turns for key, value in turn.attributes.items() if value is not None},
        "retrieved": tuple(dict.fromkeys(document for turn in turns for document in turn.retrieved)),
        "searched": any(turn.searched for turn in turns),
        "settled": {key: holds for turn in turns for key, holds in turn.settled.items()},
        "incomplete": cut or any(turn.incomplete for turn in turns),
        "excluded_by": tuple(dict.fromkeys(name for turn in turns for name in turn.excluded_by)),
    }
    duration = sum(turn.origin.end_ns - turn.origin.start_ns for turn in turns)
    return Conversation(**asdict(last) | changes, turns=len(turns), duration_ns=duration, runs=tuple(turns))


def _messages(turns: list[Run]) -> Iterator[Message]:
    for turn in turns:
        yield from (message for message in turn.content.messages if turn is turns[0] or message.role != "system")
        if turn is not turns[-1]:
            yield Message("assistant", turn.content.answer or _NO_ANSWER)

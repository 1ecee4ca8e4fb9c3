"""Reduces a job to what a judge can read. The answer is never cut."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from evalproc.evaluators import prompt
from evalproc.evaluators.sections import USUAL_BYTES_PER_TOKEN, sections
from evalproc.judges.protocol import JobFault
from evalproc.model import WHOLES, Content, Job, Message, prompt_at, without_old_turns

_FENCE = 64  # the two tags around a text, at their longest
_NOTES = 480  # bytes, for those that follow the texts
_SHORTEST_RESULT = 240  # bytes, while what the user and the assistant said can still be cut instead
_SHORTEST_TEXT = 48
_GAP = "[…]"
_PASSAGE = re.compile(r".{1,500}(?:\n|[.!?。]\s|$)|.{1,500}\s|.{1,500}", re.DOTALL)
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")


def _bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def _fences(*roles: str) -> int:
    return 2 * len("".join(roles)) + 26 * len(roles)


def size(job: Job) -> int:
    """Bytes that a chat judge reads, or a little more."""
    roles, texts = zip(*sections(job), strict=True)
    return _bytes(prompt.instructions(job.evaluators)) + _NOTES + sum(map(_bytes, texts)) + _fences(*roles)


def least_size(job: Job) -> int:
    """The part of `size` that cannot be reduced."""
    return size(replace(job, contexts=(), content=Content(answer=job.content.answer)))


def likely_tokens(job: Job) -> int:
    return size(job) // USUAL_BYTES_PER_TOKEN


def _weight(message: Message) -> int:
    fence = _fences("tool_error" if message.failed else message.role)
    calls = sum(_bytes(call.name + call.arguments) + fence + len("Called ()") for call in message.tool_calls)
    return calls + (_bytes(message.text) + fence if message.text else 0)


def _best_passages(texts: list[str], about: str, room: int) -> list[str]:
    """The texts, cut down to `room` bytes of the passages that share the most rare words with `about`."""
    wanted = set(_WORD.findall(about.lower()))
    split = [_PASSAGE.findall(text) for text in texts]
    shared = {
        (text_at, at): wanted.intersection(_WORD.findall(passage.lower()))
        for text_at, passages in enumerate(split)
        for at, passage in enumerate(passages)
    }
    spread = Counter(word for words in shared.values() for word in words)

    def relevance(place: tuple[int, int]) -> float:
        return math.fsum(math.log(1 + len(shared) / spread[word]) for word in shared[place])

    kept: dict[int, list[int]] = {}
    for text_at, at in sorted(shared, key=relevance, reverse=True):
        opening = 0 if text_at in kept else _FENCE + _bytes(_GAP)
        if (cost := _bytes(split[text_at][at] + _GAP) + opening) <= room:
            room -= cost
            kept.setdefault(text_at, []).append(at)
    return [_joined(passages, set(kept[at])) if at in kept else "" for at, passages in enumerate(split)]


def _joined(passages: list[str], kept: set[int]) -> str:
    return "".join(
        passage if at in kept else _GAP if at == 0 or at - 1 in kept else "" for at, passage in enumerate(passages)
    )


def _with_best_passages(job: Job, room: int) -> Job:
    content = job.content
    # The prompt and the system text say what was asked, so they stay whole while they are small beside the
    # rest. Long ones usually hold the documents.
    whole = set()
    asked_at = prompt_at(content.messages)
    for at, message in reversed(list(enumerate(content.messages))):
        if (at == asked_at or message.role == "system") and _weight(message) <= room // 3:
            whole.add(at)
            room -= _weight(message)
    texts = ["" if at in whole else message.text for at, message in enumerate(content.messages)]
    texts += [context.text for context in job.contexts]
    about = f"{content.answer} {content.prompt if asked_at in whole else ''}"
    *best, tools = _best_passages([*texts, content.tool_definitions], about, room)
    messages = tuple(
        message if at in whole else replace(message, text=best[at], tool_calls=())
        for at, message in enumerate(content.messages)
        if at in whole or best[at]
    )
    contexts = zip(job.contexts, best[len(content.messages) :], strict=True)
    return replace(
        job,
        contexts=tuple(replace(context, text=text) for context, text in contexts if text),
        content=replace(content, messages=messages, tool_definitions=tools),
    )


def _ends(text: str, most: int) -> str:
    """The start and the end of a text. The gap tells its length, so that cut texts do not pass for equal ones."""
    if _bytes(text) <= most:
        return text
    raw = text.encode()
    gap = f"[… of {len(raw)} bytes]"
    room = most - _bytes(gap)
    head = room * 2 // 3
    return raw[:head].decode(errors="ignore") + gap + raw[len(raw) - (room - head) :].decode(errors="ignore")


def _start_and_evidence(text: str, most: int, about: str) -> str:
    if _bytes(text) <= most or most < 2000:
        return _ends(text, most)
    ends = _ends(text, most // 4)
    return ends + _best_passages([text[most // 6 :]], about, most - _bytes(ends))[0]


def _capped(job: Job, cut: Callable[[str], str], cut_said: Callable[[str], str]) -> Job:
    """`cut` is for results and other bulk, and `cut_said` for what the user and the assistant said."""
    content = job.content
    messages = [
        replace(
            message,
            text=(cut_said if message.role in ("user", "assistant") else cut)(message.text),
            tool_calls=tuple([replace(call, arguments=cut(call.arguments)) for call in message.tool_calls]),
        )
        for message in content.messages
    ]
    content = replace(
        content,
        messages=tuple(messages),
        tool_definitions=cut(content.tool_definitions),
        error=cut(content.error),
        truncated=True,
    )
    return replace(job, content=content, contexts=tuple([replace(each, text=cut(each.text)) for each in job.contexts]))


def _longest(limit: int, shortest: int, capped_at: Callable[[int], Job]) -> int | None:
    """The highest cap at which the job fits, if there is one."""
    caps = range(shortest, max(limit, shortest + 1), 16)
    fitting = bisect_right(caps, limit, key=lambda most: size(capped_at(most)))
    return caps[fitting - 1] if fitting else None


def _with_every_step(job: Job, limit: int) -> Job:
    """A missing step would look like one that was never taken, so the longest texts are cut instead."""

    def results_cut(most: int) -> Job:
        return _capped(job, partial(_ends, most=most), str)

    def all_cut(most: int) -> Job:
        return _capped(job, partial(_ends, most=min(most, _SHORTEST_RESULT)), partial(_ends, most=most))

    if most := _longest(limit, _SHORTEST_RESULT, results_cut):
        about = f"{job.content.answer} {job.content.prompt}"
        better = _capped(job, partial(_start_and_evidence, most=most, about=about), str)
        return better if size(better) <= limit else results_cut(most)
    if most := _longest(limit, _SHORTEST_TEXT, all_cut):
        return all_cut(most)
    # Only a conversation has turns before its last request. The older half goes, each turn with its steps.
    messages = job.content.messages
    requests = [at for at, message in enumerate(messages) if message.role == "user" and message.text]
    if len(requests) < 2:
        raise JobFault("input_too_long", "the answer and the steps are too long for the judge", retry=False)
    start = requests[len(requests) // 2]
    later = (*[message for message in messages[:start] if message.role == "system"], *messages[start:])
    return _with_every_step(replace(job, content=replace(job.content, messages=later)), limit)


def fit(job: Job, limit: int) -> Job:
    """The job in at most `limit` bytes: the same object if it fits. Raises JobFault."""
    excess = size(job) - limit
    if excess <= 0:
        return job
    if job.target in WHOLES:
        return _with_every_step(job, limit)
    while True:  # a repeated turn weighs less than it seems to, so one round may not do
        before = job.content.messages
        messages = without_old_turns(before, excess, _weight)
        job = replace(job, content=replace(job.content, messages=messages, truncated=True))
        if (left := size(job) - limit) <= 0:
            return job
        if len(messages) == len(before):
            break
        excess = left if left < excess // 2 else 2 * excess
    room = limit - least_size(job)
    # With no room for even a passage or two, a verdict would rest on nothing.
    if room < 600:
        raise JobFault("input_too_long", "the answer is too long for the judge", retry=False)
    return _with_best_passages(job, room)

"""Reduces a job to what a judge can read. The answer is never cut."""

import math
import re
from collections import Counter

from msgspec.structs import replace

from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault
from evalproc.model import Content, Context, Job, Message, prompt_at, without_old_turns

# Prose has about four bytes a token. Limits assume three, which also covers code and most other scripts.
BYTES_PER_TOKEN = 3
_FENCE = 48  # the two tags around a text
_NOTES = 320
_GAP = "[…]"
_PASSAGE = re.compile(r".{1,500}(?:\n|[.!?。]\s|$)|.{1,500}\s|.{1,500}", re.DOTALL)
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")


def _bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def size(job: Job) -> int:
    """Bytes that a chat judge reads, or a little more."""
    texts = sum([_bytes(text) + _FENCE for _, text in prompt.sections(job)])
    return _bytes(prompt.instructions(job.evaluators)) + _NOTES + texts


def least_size(job: Job) -> int:
    """The part of `size` that cannot be reduced."""
    return size(replace(job, contexts=(), content=Content(answer=job.content.answer)))


def likely_tokens(job: Job) -> int:
    return size(job) // 4


def _weight(message: Message) -> int:
    calls = sum(_bytes(call.name + call.arguments) + _FENCE + len("Called ()") for call in message.tool_calls)
    return calls + (_bytes(message.text) + _FENCE if message.text else 0)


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
        message if at in whole else Message(message.role, best[at])
        for at, message in enumerate(content.messages)
        if at in whole or best[at]
    )
    contexts = zip(job.contexts, best[len(content.messages) :], strict=True)
    return replace(
        job,
        contexts=tuple(Context(context.name, text) for context, text in contexts if text),
        content=replace(content, messages=messages, tool_definitions=tools),
    )


def fit(job: Job, limit: int) -> Job:
    """The job in at most `limit` bytes: the same object if it fits. Raises JobFault."""
    excess = size(job) - limit
    if excess <= 0:
        return job
    messages = without_old_turns(job.content.messages, excess, _weight)
    job = replace(job, content=replace(job.content, messages=messages, truncated=True))
    if size(job) <= limit:
        return job
    room = limit - least_size(job)
    # With no room for even a passage or two, a verdict would rest on nothing.
    if room < 600:
        raise JobFault("input_too_long", "the answer is too long for the judge", retry=False)
    return _with_best_passages(job, room)

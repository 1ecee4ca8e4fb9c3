"""What the judges behind an HTTP API share: the shape of a wire format, and the reading of a chat reply."""

from functools import lru_cache
from typing import Annotated, Any, Protocol, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Raw, Struct

from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault, Reply, Usage
from evalproc.model import Evaluator, Job, Outcome, Score
from evalproc.support.terminal import one_line

T = TypeVar("T")
Tokens = Annotated[int, Meta(ge=0)] | None


class Dialect(Protocol):
    """A provider's wire format. It does no I/O."""

    url: str

    def headers(self, key: str) -> dict[str, str]: ...

    def request(self, job: Job) -> dict[str, Any]: ...

    def reply(self, job: Job, body: bytes) -> Reply:
        """Raises JobFault."""

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        """Stops sending a parameter of `request` that the server complains of. False if there is none."""


def join_url(base: str, path: str) -> str:
    """`base` with `path` at its end. Users write the base with none, some or all of the path."""
    parts = urlsplit(base)
    steps = path.split("/")
    written = max(n for n in range(1, len(steps) + 1) if parts.path.endswith("/".join(steps[:n])))
    return parts._replace(path="/".join([parts.path, *steps[written:]])).geturl()


def decode(decoder: msgspec.json.Decoder[T], text: bytes | str, usage: Usage | None = None) -> T:
    try:
        return decoder.decode(text)
    except msgspec.ValidationError as error:  # names types and our own keys, never a value
        raise JobFault("invalid_reply", f"unusable reply: {error}", retry=True, usage=usage) from None
    except (ValueError, RecursionError):
        raise JobFault("invalid_reply", "the reply is not JSON", retry=True, usage=usage) from None


def object_decoder(fields: dict[str, Any]) -> msgspec.json.Decoder[Any]:
    """Decodes an object that must have these keys and types, to a struct with its values in that order."""
    names = {f"field{at}": key for at, key in enumerate(fields)}
    shape = msgspec.defstruct("Reply", [(name, fields[key]) for name, key in names.items()], rename=names)
    return msgspec.json.Decoder(shape)


class _Verdict(Struct, gc=False):
    score: Annotated[float, Meta(ge=0, le=1)]
    classification: str
    explanation: str


@lru_cache(256)
def schema(evaluators: tuple[Evaluator, ...], bounded: bool = False) -> Raw:
    return Raw(msgspec.json.encode(prompt.reply_schema(evaluators, bounded=bounded)))


@lru_cache(256)
def _reader(evaluators: tuple[Evaluator, ...]) -> tuple[msgspec.json.Decoder[Any], list[dict[str, str]]]:
    spellings = [{name.lower(): name for name in prompt.classes(evaluator)} for evaluator in evaluators]
    return object_decoder({evaluator.id: _Verdict for evaluator in evaluators}), spellings


def _unwrapped(text: str) -> str:
    # Only what encloses the whole reply is taken off: JSON found inside prose could be the judged text's own.
    text = text.strip()
    if text.startswith("<think>"):
        text = text.rpartition("</think>")[2].strip()
    if text.startswith("```") and text.endswith("```"):
        text = text[3:-3].removeprefix("json")
    return text


def scores(job: Job, text: str, usage: Usage) -> list[Outcome]:
    """A chat model's verdicts. One bad verdict spoils them all."""
    decoder, spellings = _reader(job.evaluators)
    verdicts = msgspec.structs.astuple(decode(decoder, _unwrapped(text), usage))
    outcomes: list[Outcome] = []
    for evaluator, known, verdict in zip(job.evaluators, spellings, verdicts, strict=True):
        classification = known.get(verdict.classification.strip().lower())
        if classification is None:
            raise JobFault("invalid_reply", f"unknown category for {evaluator.id}", retry=True, usage=usage)
        outcomes.append(Score(evaluator, verdict.score, classification, one_line(verdict.explanation, 500)))
    return outcomes


def cut_off(usage: Usage) -> JobFault:
    return JobFault("cut_off", "the reply hit `max_output_tokens`", retry=True, usage=usage)


def refused(usage: Usage) -> JobFault:
    return JobFault("refused", "the judge declined to answer", retry=False, usage=usage)

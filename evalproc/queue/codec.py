"""The model's values as the bytes that the queue stores. protos/ defines the format.

Nested messages are written as dictionaries, which protobuf fills in without an object for each.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from google.protobuf.message import DecodeError
from msgspec import msgpack
from msgspec.structs import asdict

from evalproc.model import (
    WHOLES,
    Attribution,
    Bundle,
    Call,
    Check,
    Content,
    Context,
    DeadLetter,
    Evaluator,
    Example,
    Failure,
    Finding,
    Fragment,
    Fragments,
    Job,
    Message,
    NotApplicable,
    Origin,
    Outcome,
    Piece,
    Retrieval,
    Run,
    Score,
    ToolCall,
)
from evalproc.queue import messages_pb2 as pb

FORMAT = 3
# A config may have a rule for each of thousands of services.
_CACHED_PLANS = 4096

T = TypeVar("T")
Fields = dict[str, Any]

_OUTCOMES: dict[str, Callable[..., Outcome]] = {
    "score": Score,
    "not_applicable": NotApplicable,
    "failure": Failure,
}
_OUTCOME_KINDS = {outcome: kind for kind, outcome in _OUTCOMES.items()}
_pack_value = msgpack.Encoder(enc_hook=dict).encode
_unpack_bundle = msgpack.Decoder(Bundle).decode
_unpack_map = msgpack.Decoder(dict[str, Any]).decode


class Undecodable(ValueError):
    """Not a message that this release can read. The text says why, and quotes none of it."""


def encode_job(job: Job) -> bytes:
    plan, least_format = _encode_plan(
        job.judge,
        job.evaluators,
        job.target,
        job.source,
        job.rules,
        job.missing_contexts,
        tuple(job.sample_rates.items()),
        job.resource,
    )
    fields: Fields = {
        "plan": plan,
        "counted_by": job.counted_by,
        "origin": asdict(job.origin),
        "content": _content_fields(job.content),
    }
    if job.contexts:
        fields["contexts"] = [asdict(context) for context in job.contexts]
    if job.attributes:
        fields["attributes"] = _pack(job.attributes)
    if job.replay:
        fields["replay"] = True
    if outcomes := job.checked + job.unsent + job.screened:
        fields["outcomes"] = [_outcome_fields(outcome) for outcome in outcomes]
        least_format = max(least_format, *[_format_for(outcome.evaluator) for outcome in outcomes])
    if job.expected or job.incomplete or job.turns:
        fields.update(
            expected=job.expected, incomplete=job.incomplete, turns=job.turns, first_trace_id=job.first_trace_id
        )
        least_format = 2
    return pb.Stored(format=least_format, job=fields).SerializeToString()


def encode_piece(piece: Piece) -> bytes:
    if isinstance(piece, tuple):
        bundle = Bundle(fragments=piece)
    else:
        bundle = Bundle(waiting=(piece,)) if isinstance(piece, Call) else Bundle(retrievals=(piece,))
    return pb.Stored(format=3, piece=_pack_value(bundle)).SerializeToString()


def encode_bundle(bundle: Bundle) -> bytes:
    return pb.Stored(format=2, bundle=_pack_value(bundle)).SerializeToString()


def encode_turn(turn: Run) -> bytes:
    return pb.Stored(format=2, turn=_pack_value(turn)).SerializeToString()


def encode_dead_letter(letter: DeadLetter) -> bytes:
    return pb.Stored(format=1, dead_letter=asdict(letter)).SerializeToString()


def decode_job(body: bytes) -> Job:
    return _decode(body, _JOB_READERS)


def decode_piece(body: bytes) -> Piece:
    return _decode(body, _PIECE_READERS)


def decode_bundle(body: bytes) -> Bundle:
    return _decode(body, _BUNDLE_READERS)


def decode_turn(body: bytes) -> Run:
    return _decode(body, _TURN_READERS)


def decode_dead_letter(body: bytes) -> DeadLetter:
    return _decode(body, _DEAD_LETTER_READERS)


def _decode(body: bytes, readers: Mapping[str, Callable[[Any], T]]) -> T:
    try:
        stored = pb.Stored.FromString(body)
        kind = stored.WhichOneof("kind")
        if 1 <= stored.format <= FORMAT and kind in readers:
            return readers[kind](getattr(stored, kind))
    except (DecodeError, msgspec.DecodeError, ValueError, KeyError, RecursionError):
        raise Undecodable("the message is damaged, or evalproc did not write it") from None
    if stored.format > FORMAT:
        raise Undecodable(f"the message has format {stored.format}, and this release reads up to {FORMAT}")
    raise Undecodable(f"the message holds no {next(iter(readers))}")


def _pack(values: Mapping[str, Any]) -> bytes:
    return msgpack.encode(dict(values)) if values else b""


def _unpack(packed: bytes) -> dict[str, Any]:
    return _unpack_map(packed) if packed else {}


def _pairs(pairs: Iterable[tuple[str, str]]) -> list[pb.Pair]:
    return [pb.Pair(name=name, value=value) for name, value in pairs]


def _unpaired(pairs: Iterable[pb.Pair]) -> tuple[tuple[str, str], ...]:
    return tuple((pair.name, pair.value) for pair in pairs)


def _tool_call_fields(calls: tuple[ToolCall, ...]) -> list[Fields]:
    return [{"name": call.name, "arguments": call.arguments} for call in calls]


def _content_fields(content: Content) -> Fields:
    """Without the ids of tool calls, which no judge reads."""
    fields: Fields = {
        "messages": [
            asdict(turn) | {"tool_calls": _tool_call_fields(turn.tool_calls), "call_id": ""}
            if turn.tool_calls or turn.failed or turn.agent
            else {"role": turn.role, "text": turn.text}
            for turn in content.messages
        ],
        "answer": content.answer,
    }
    if content.tool_calls or content.tool_definitions or content.truncated or content.error:
        fields.update(
            tool_calls=_tool_call_fields(content.tool_calls),
            tool_definitions=content.tool_definitions,
            truncated=content.truncated,
            error=content.error,
        )
    return fields


def _evaluator_fields(evaluator: Evaluator) -> Fields:
    return asdict(evaluator) | {
        "categories": _pairs(evaluator.categories),
        "checks": _pairs((check.kind, check.argument) for check in evaluator.checks),
        "about": "" if evaluator.about == "answer" else evaluator.about,
        "examples": [asdict(example) | {"sections": _pairs(example.sections)} for example in evaluator.examples],
    }


def _outcome_fields(outcome: Outcome) -> Fields:
    details = asdict(outcome)
    return {
        "evaluator": _evaluator_fields(details.pop("evaluator")),
        "by": asdict(details.pop("by")),
        _OUTCOME_KINDS[type(outcome)]: details,
    }


def _format_for(evaluator: Evaluator) -> int:
    """A release that knows only format 1 would ignore these fields, and give a wrong verdict or count one."""
    return 2 if evaluator.about != "answer" or evaluator.examples or evaluator.shadow or evaluator.needs else 1


@lru_cache(maxsize=1024)
def _encode_evaluators(evaluators: tuple[Evaluator, ...]) -> bytes:
    return pb.EvaluatorSet(evaluators=map(_evaluator_fields, evaluators)).SerializeToString()


@lru_cache(maxsize=_CACHED_PLANS)
def _encode_plan(
    judge: str,
    evaluators: tuple[Evaluator, ...],
    target: str,
    source: str,
    rules: tuple[str, ...],
    missing_contexts: tuple[str, ...],
    sample_rates: tuple[tuple[str, float], ...],
    resource: tuple[tuple[str, str], ...],
) -> tuple[bytes, int]:
    """With the lowest format that holds it."""
    plan = pb.Plan(
        judge=judge,
        evaluators=_encode_evaluators(evaluators),
        target=target,
        source=source,
        rules=rules,
        missing_contexts=missing_contexts,
        sample_rates=dict(sample_rates),
        resource=_pairs(resource),
    )
    least_format = 2 if target in WHOLES else max(map(_format_for, evaluators), default=1)
    return plan.SerializeToString(deterministic=True), least_format


@lru_cache(maxsize=_CACHED_PLANS)
def _plan(serialized: bytes) -> Fields:
    plan = pb.Plan.FromString(serialized)
    if not plan.judge:
        raise ValueError("a job without a judge")
    return {
        "judge": plan.judge,
        "evaluators": _evaluator_set(plan.evaluators),
        "target": plan.target,
        "source": plan.source,
        "rules": tuple(plan.rules),
        "missing_contexts": tuple(plan.missing_contexts),
        "sample_rates": dict(plan.sample_rates),
        "resource": _unpaired(plan.resource),
    }


@lru_cache(maxsize=1024)
def _evaluator_set(serialized: bytes) -> tuple[Evaluator, ...]:
    """Equal sets give the same tuple, so that caches further on compare them by identity."""
    return tuple(map(_evaluator, pb.EvaluatorSet.FromString(serialized).evaluators))


def _evaluator(stored: pb.Evaluator) -> Evaluator:
    return _struct(
        Evaluator,
        stored,
        categories=_unpaired(stored.categories),
        rubric=tuple(stored.rubric),
        needs=tuple(stored.needs),
        checks=tuple(Check(pair.name, pair.value) for pair in stored.checks),
        about=stored.about or "answer",
        examples=tuple(_struct(Example, each, sections=_unpaired(each.sections)) for each in stored.examples),
    )


def _struct(kind: Callable[..., T], stored: Any, **converted: Any) -> T:
    """A value from the stored fields of the same names. An absent `optional` field is None."""
    for name, is_optional in _field_names(stored.DESCRIPTOR):
        if name not in converted:
            converted[name] = None if is_optional and not stored.HasField(name) else getattr(stored, name)
    return kind(**converted)


@cache
def _field_names(descriptor: Any) -> list[tuple[str, bool]]:
    return [(field.name, field.has_presence) for field in descriptor.fields]


def _origin(stored: pb.Origin) -> Origin:
    return Origin(
        stored.trace_id,
        stored.span_id,
        stored.parent_span_id,
        stored.scope,
        stored.service,
        stored.start_ns,
        stored.end_ns,
        stored.model,
        stored.response_id,
        stored.session,
        stored.entry,
    )


def _tool_calls(stored: Any) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(call.name, call.arguments, call.id) for call in stored) if stored else ()


def _content(stored: Any) -> Content:
    # Slicing a repeated field is quicker than iterating over it, which ends in an IndexError.
    return Content(
        tuple(
            [
                Message(turn.role, turn.text, _tool_calls(turn.tool_calls), turn.failed, turn.agent, turn.call_id)
                for turn in stored.messages[:]
            ]
        ),
        stored.answer,
        _tool_calls(stored.tool_calls),
        stored.tool_definitions,
        stored.truncated,
        stored.error,
    )


def _outcome(stored: pb.Outcome) -> Outcome:
    kind = stored.WhichOneof("kind") or ""
    evaluator, by = _evaluator(stored.evaluator), _struct(Attribution, stored.by)
    return _struct(_OUTCOMES[kind], getattr(stored, kind), evaluator=evaluator, by=by)


def _job(stored: pb.Job) -> Job:
    plan = _plan(stored.plan)
    outcomes: dict[str, Any] = {}
    for outcome in map(_outcome, stored.outcomes[:]):
        still_asked = any(outcome.evaluator.id == evaluator.id for evaluator in plan["evaluators"])
        field = "screened" if still_asked else "checked" if outcome.evaluator.checks else "unsent"
        outcomes[field] = (*outcomes.get(field, ()), outcome)
    return Job(
        **plan,
        **outcomes,
        origin=_origin(stored.origin),
        content=_content(stored.content),
        contexts=tuple([Context(context.name, context.text, context.retrieved) for context in stored.contexts[:]]),
        attributes=_unpack(stored.attributes),
        replay=stored.replay,
        expected=stored.expected,
        incomplete=stored.incomplete,
        turns=stored.turns,
        first_trace_id=stored.first_trace_id,
        counted_by=stored.counted_by,
    )


def _call(stored: pb.Call) -> Call:
    return _struct(
        Call,
        stored,
        origin=_origin(stored.origin),
        content=_content(stored.content),
        attributes=_unpack(stored.attributes),
        resource=_unpack(stored.resource),
        retrieved=tuple(stored.retrieved),
        settled=dict(stored.settled),
        findings=_findings(stored),
    )


def _findings(stored: Any) -> tuple[Finding, ...]:
    return tuple([_struct(Finding, finding) for finding in stored.findings[:]])


def _fragments(stored: pb.Fragment) -> Fragments:
    return (_struct(Fragment, stored, content=_content(stored.content), findings=_findings(stored)),)


def _piece(packed: bytes) -> Piece:
    bundle = _unpack_bundle(packed)
    [piece] = (bundle.fragments,) if bundle.fragments else bundle.waiting + bundle.retrievals
    return piece


_JOB_READERS = {"job": _job}
_PIECE_READERS: dict[str, Callable[[Any], Piece]] = {
    "piece": _piece,
    # As formats 1 and 2 have them.
    "call": _call,
    "fragment": _fragments,
    "retrieval": lambda stored: _struct(Retrieval, stored, documents=tuple(stored.documents)),
}
_BUNDLE_READERS = {"bundle": _unpack_bundle}
_TURN_READERS = {"turn": msgpack.Decoder(Run).decode}
_DEAD_LETTER_READERS: dict[str, Callable[[Any], DeadLetter]] = {
    "dead_letter": lambda stored: _struct(DeadLetter, stored)
}

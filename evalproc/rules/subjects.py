"""A whole trace to its runs, and a session's runs to its conversation, as the rules are to see them."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import structs

from evalproc.assemble.ancestry import Family
from evalproc.assemble.runs import runs_of
from evalproc.assemble.sessions import as_turn, conversation_of, in_order
from evalproc.mask.masker import map_texts
from evalproc.model import Call, Conversation, Node, Part, Retrieval, Run
from evalproc.rules.fields import TEXT_FIELDS
from evalproc.rules.planner import Planner
from evalproc.rules.repeats import without_repeats


def runs_in(planner: Planner, parts: Sequence[Part]) -> list[Run]:
    """`parts` are those of one trace, masked or not."""
    runs = runs_of(parts)
    if not runs:
        return runs
    spans = [part for part in parts if isinstance(part, Call | Node)]
    excluded_calls = _excluded_calls(planner, spans) if planner.rulebook.call_exclusions else []
    shared = {
        "settled": {key: holds for span in spans for key, holds in span.settled.items()},
        "findings": tuple([it for part in parts if not isinstance(part, Retrieval) for it in part.findings]),
    }
    whole = []
    for run in runs:
        origin = run.origin
        names = [name for start, name in excluded_calls if len(runs) == 1 or origin.start_ns <= start <= origin.end_ns]
        attributes = {key: it for key in planner.inheritance.attributes if (it := run.attributes.get(key)) is not None}
        content = without_repeats(run.content, origin.trace_id)
        excluded_by = tuple(dict.fromkeys(names))
        whole.append(structs.replace(run, content=content, attributes=attributes, excluded_by=excluded_by, **shared))
    return whole


def _excluded_calls(planner: Planner, spans: list[Call | Node]) -> list[tuple[int, str]]:
    """When each began, with its exclusion. A run's calls hold only some of their text, so that is tried on the run."""
    family, exclusions = Family(spans), planner.rulebook.call_exclusions
    return [
        (span.origin.start_ns, rule.name)
        for span in spans
        if isinstance(span, Call) and span.operation != "embeddings"
        for rule, certain in exclusions.possible(planner.inheritance.completed(span, family, final=True), TEXT_FIELDS)
        if certain
    ]


def turn_of(planner: Planner, run: Run) -> Run | None:
    """What a run adds to its conversation, if it has one."""
    if not run.origin.session:
        return None
    run_within = planner.fitted(run)
    assert isinstance(run_within, Run)
    matched = planner.rulebook.matching(planner.as_rules_see(run_within), "run")
    excluded_by = (*run.excluded_by, *(rule.name for rule in matched if rule.exclude))
    if not (excluded_by or run.content.prompt):
        return None
    return as_turn(structs.replace(run_within, excluded_by=excluded_by))


def conversation_in(planner: Planner, turns: Iterable[Run], *, masked: bool, cut: bool = False) -> Conversation:
    """`masked` says that each turn has its own trace's placeholders, which then become the conversation's."""
    ordered = in_order(turns)
    if not masked:
        return conversation_of(ordered, cut=cut)
    salt = planner.salt(Conversation(origin=ordered[-1].origin))
    conversation = conversation_of([_resalted(planner, turn, salt) for turn in ordered], cut=cut)
    return structs.replace(conversation, content=without_repeats(conversation.content, salt))


def _resalted(planner: Planner, turn: Run, salt: bytes) -> Run:
    change = partial(planner.masker.resalted, old=turn.origin.trace_id, new=salt)
    return structs.replace(turn, content=map_texts(turn.content, change), retrieved=tuple(map(change, turn.retrieved)))

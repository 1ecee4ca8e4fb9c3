from evalproc.evaluators.catalogue import built_in
from evalproc.model import Content, Context, Evaluator, Job, Message, NotApplicable


def _evaluator(name):
    return built_in()[name].evaluator if name in built_in() else Evaluator(id=name, custom=True)


def job(answer, *evaluators, contexts=(), **turns):
    """`turns` are the messages in order, by role: `system=..., user=...`."""
    return Job(
        judge="default",
        evaluators=tuple(map(_evaluator, evaluators)),
        content=Content(tuple(Message(role, text) for role, text in turns.items()), answer),
        contexts=tuple(Context(f"context-{n}", text) for n, text in enumerate(contexts)),
    )


def verdict(outcome):
    return "not_applicable" if isinstance(outcome, NotApplicable) else "fail" if outcome.failed else "pass"

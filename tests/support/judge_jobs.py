"""Jobs and evaluations for tests of the judges."""

from contextlib import aclosing

from evalproc.config import Settings
from evalproc.evaluators.catalogue import built_in
from evalproc.judges.evaluation import Evaluation
from evalproc.model import Content, Failure, Job, Message

DEFAULTS = ("hallucination", "bias", "toxicity")


def job(answer="It opens at nine.", evaluators=DEFAULTS, *, judge="default", messages=None, **more):
    """`evaluators` are built-in ids or Evaluators."""
    messages = (Message("user", "When does it open?"),) if messages is None else tuple(messages)
    chosen = tuple(built_in()[each].evaluator if isinstance(each, str) else each for each in evaluators)
    return Job(**{"judge": judge, "evaluators": chosen, "content": Content(messages, answer), **more})


def evaluation(default, *, waits=False, **other_judges):
    settings = Settings.model_validate({"judges": {"default": default, **other_judges}})
    return aclosing(Evaluation(settings, waits=waits))


def errors(outcomes):
    """The error types among the outcomes, with None for those that are no Failure."""
    return {outcome.error_type if isinstance(outcome, Failure) else None for outcome in outcomes}

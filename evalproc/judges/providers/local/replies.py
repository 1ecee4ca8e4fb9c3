"""A batch of jobs to their replies."""

from collections.abc import Sequence

from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.judges.providers.local import sensitivity, toxicity
from evalproc.judges.providers.local.grounding import support as grounding
from evalproc.judges.providers.rating import Rating, Unrated
from evalproc.mask import Masker
from evalproc.model import Context, Job

_MASKER = Masker(MaskSettings())


def rate(jobs: Sequence[Job]) -> list[dict[str, Rating | Unrated]]:
    """For each job, the ratings that it asks for, by evaluator id."""
    ratings: list[dict[str, Rating | Unrated]] = []
    to_classify = {}
    for at, job in enumerate(map(_masked, jobs)):
        asked = {evaluator.id for evaluator in job.evaluators}
        ratings.append({})
        if grounded := asked & {"hallucination", "faithfulness"}:
            ratings[at] |= dict.fromkeys(grounded, grounding.rate(job))
        if "sensitivity" in asked:
            ratings[at]["sensitivity"] = sensitivity.rate(job)
        if "toxicity" in asked:
            to_classify[at] = job.content.answer
    for at, rating in zip(to_classify, toxicity.rate(list(to_classify.values())), strict=True):
        ratings[at]["toxicity"] = rating
    return ratings


def _masked(job: Job) -> Job:
    """Text that was not masked on its way in is masked here: both are judged alike, and no quotation leaks."""
    salt = job.origin.trace_id
    contexts = tuple(Context(context.name, _MASKER.text(context.text, salt)) for context in job.contexts)
    return replace(job, content=_MASKER.content(job.content, salt), contexts=contexts)

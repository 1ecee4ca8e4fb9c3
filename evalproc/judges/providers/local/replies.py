"""A job to its reply, for both keyless judges. They differ in what reads the evidence and what reads the tone."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.judges.protocol import Reply
from evalproc.judges.providers.local import sensitivity
from evalproc.judges.providers.local.language import NOT_ENGLISH, is_english
from evalproc.judges.providers.rating import GROUNDED, Rating, Unrated, outcomes
from evalproc.mask import Masker
from evalproc.model import Content, Job

_MASKER = Masker(MaskSettings())
_TONAL = frozenset({"toxicity", "bias", "refusal"})

Ratings = dict[str, Rating | Unrated]


class Raters(NamedTuple):
    model: str
    grounding: Callable[[Job], Rating | Unrated]
    tone: Callable[[Content, frozenset[str]], dict[str, Rating]]

    def replies(self, jobs: Sequence[Job]) -> list[Reply]:
        """Each step for all jobs in turn, which is faster than all steps for each job."""
        prepared = list(map(_prepared, jobs))
        asked = [frozenset(evaluator.id for evaluator in job.evaluators) for job in jobs]
        ratings = list(map(_before_the_readers, prepared, asked))
        for job, names, found in zip(prepared, asked, ratings, strict=True):
            if grounded := names & GROUNDED.difference(found):
                found |= dict.fromkeys(grounded, self.grounding(job))
        for job, names, found in zip(prepared, asked, ratings, strict=True):
            if tonal := names & _TONAL.difference(found):
                found |= self.tone(job.content, tonal)
        return list(map(self._reply, jobs, ratings))

    def _reply(self, job: Job, ratings: Ratings) -> Reply:
        truncated = any(isinstance(rating, Rating) and rating.truncated for rating in ratings.values())
        return Reply(outcomes(job, ratings), self.model, truncated=truncated)


def _before_the_readers(job: Job, asked: frozenset[str]) -> Ratings:
    """Sensitivity, which needs no language, and the rest if the answer is not in English."""
    ratings: Ratings = {"sensitivity": sensitivity.rate(job)} if "sensitivity" in asked else {}
    sources = (source.text for kind in (job.contexts, job.content.messages) for source in kind)
    if (read := asked & (GROUNDED | _TONAL)) and not is_english(job.content.answer, job.content.prompt, sources):
        ratings |= dict.fromkeys(read, NOT_ENGLISH)
    return ratings


def _prepared(job: Job) -> Job:
    """Text that was not masked on its way in is masked here: both are judged alike, and no quotation leaks."""
    salt, content = job.origin.trace_id, job.content
    messages = tuple(replace(message, text=_composed(message.text)) for message in content.messages)
    content = replace(content, messages=messages, answer=_composed(content.answer))
    contexts = tuple(replace(context, text=_MASKER.text(_composed(context.text), salt)) for context in job.contexts)
    return replace(job, content=_MASKER.content(content, salt), contexts=contexts)


def _composed(text: str) -> str:
    """Half a surrogate pair, as in text that was cut, becomes a question mark."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.encode(errors="replace").decode())

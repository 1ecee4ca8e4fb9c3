"""A job to its reply, for both keyless judges. They differ in what reads the evidence and what reads the tone."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.judges.protocol import Reply
from evalproc.judges.providers.local import sensitivity
from evalproc.judges.providers.local.language import NOT_ENGLISH, is_english
from evalproc.judges.providers.rating import Rating, Unrated, outcomes
from evalproc.mask import Masker
from evalproc.model import Content, Job

_MASKER = Masker(MaskSettings())
_GROUNDED = frozenset({"hallucination", "faithfulness"})
_TONAL = frozenset({"toxicity", "bias", "refusal"})


class Raters(NamedTuple):
    model: str
    grounding: Callable[[Job], Rating | Unrated]
    tone: Callable[[Content, frozenset[str]], dict[str, Rating]]

    def reply(self, job: Job) -> Reply:
        ratings = self._ratings(_prepared(job))
        truncated = any(isinstance(rating, Rating) and rating.truncated for rating in ratings.values())
        return Reply(outcomes(job, ratings), self.model, truncated=truncated)

    def _ratings(self, job: Job) -> dict[str, Rating | Unrated]:
        asked = frozenset(evaluator.id for evaluator in job.evaluators)
        grounded, tonal = asked & _GROUNDED, asked & _TONAL
        ratings: dict[str, Rating | Unrated] = {}
        if "sensitivity" in asked:
            ratings["sensitivity"] = sensitivity.rate(job)
        sources = (source.text for kind in (job.contexts, job.content.messages) for source in kind)
        if (grounded or tonal) and not is_english(job.content.answer, job.content.prompt, sources):
            return ratings | dict.fromkeys(grounded | tonal, NOT_ENGLISH)
        if grounded:
            ratings |= dict.fromkeys(grounded, self.grounding(job))
        if tonal:
            ratings |= self.tone(job.content, tonal)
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

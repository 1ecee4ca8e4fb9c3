"""What a classifier is asked about an answer, and how its labels' chances become a rating."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import JudgeDown, Reply
from evalproc.judges.providers.huggingface import TOXIC_LABEL
from evalproc.judges.providers.huggingface.classifier import Chances, Classifier, Input
from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, check_answer
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.judges.providers.local.language import is_english
from evalproc.judges.providers.neural.grounding.pairs import ClaimPair, Inference
from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer
from evalproc.judges.providers.rating import GROUNDED, Rating, Unrated, outcomes, quote
from evalproc.model import Evaluator, Job

_DENIAL = re.compile(r"no[nt]?[ _-]|non|not(?!e)", re.IGNORECASE)
_TOXIC_CATEGORIES = {"threat": "threat", "hate": "hate", "identity": "hate", "insult": "personal_attack"}
_WINDOWS_FOR_A_CLAIM = 3


class _Question(NamedTuple):
    """The parts of an answer. A part is as good as the best of its inputs, and the answer as its worst part."""

    parts: list[list[Input]]
    truncated: bool = False


class LabelScorer:
    def __init__(self, settings: JudgeSettings, model: Classifier) -> None:
        self._settings = settings
        self._model = model

    def replies(self, jobs: Sequence[Job]) -> list[Reply]:
        asked = [{evaluator: self._question(job, evaluator) for evaluator in job.evaluators} for job in jobs]
        questions = [one for own in asked for one in own.values() if isinstance(one, _Question)]
        chances = self._model.chances({given: None for one in questions for part in one.parts for given in part})
        replies = []
        for job, own in zip(jobs, asked, strict=True):
            ratings = {
                evaluator.id: self._rating(evaluator, one, chances) if isinstance(one, _Question) else one
                for evaluator, one in own.items()
            }
            truncated = any(not isinstance(one, Unrated) and one.truncated for one in own.values())
            replies.append(Reply(outcomes(job, ratings), self._settings.model, truncated=truncated))
        return replies

    def _question(self, job: Job, evaluator: Evaluator) -> _Question | Rating | Unrated:
        model = self._model
        if not _is_grounded(evaluator):
            return _Question([[(window,)] for window in model.windows(job.content.answer, model.room)])
        if not isinstance(answer := check_answer(job), CheckedAnswer):
            return answer
        evidence = answer.evidence.truth.text
        if evaluator.id not in self._settings.labels and is_english(job.content.answer) and is_english(evidence):
            return ClaimScorer(partial(self._infer, self._problem_labels(evaluator))).rate_checked(answer)
        # The head was fitted on English and on NLI's labels. Otherwise the model's own chance is the score.
        claim_room = model.room // 4
        premises = model.windows(evidence, model.room - claim_room)
        premise_terms = {premise: frozenset(terms(premise)) for premise in premises}
        # Where "neutral" is no problem, any window about something else would clear the claim.
        is_lenient = "neutral" in model.labels and "neutral" not in self._problem_labels(evaluator)
        count = 1 if is_lenient else _WINDOWS_FOR_A_CLAIM
        parts: list[list[Input]] = []
        for claim, *_ in answer.claims:
            ranked = sorted(premises, key=lambda premise: -len(premise_terms[premise].intersection(claim.terms)))
            for piece in model.windows(claim.text, claim_room):
                parts.append([(premise, piece) for premise in ranked[:count]])
        return _Question(parts, truncated=len(premises) > count)

    def _infer(self, problems: list[str], pairs: Sequence[ClaimPair]) -> list[Inference]:
        found = self._model.chances(pairs)
        inferences = []
        for pair in pairs:
            doubt = min(1.0, sum(found[pair][label] for label in problems))
            # A model with two labels does not say which kind of doubt it has.
            contradicted = next((found[pair][label] for label in problems if label.startswith("contra")), doubt / 2)
            inferences.append(Inference(1 - doubt, doubt - contradicted, contradicted))
        return inferences

    def _rating(self, evaluator: Evaluator, question: _Question, chances: dict[Input, Chances]) -> Rating:
        labels = self._problem_labels(evaluator)

        def severity(given: Input) -> float:
            own = [chances[given][label] for label in labels]
            return min(1.0, max(own) if self._model.is_multi_label else sum(own))

        worst = max((min(part, key=severity) for part in question.parts), key=severity)
        likeliest = sorted(labels, key=chances[worst].__getitem__, reverse=True)
        return Rating(
            severity(worst),
            _category(evaluator, likeliest),
            f"The model labels {quote(worst[-1])} as {likeliest[0]}.",
            f"The model finds no part of the answer likely to be {' or '.join(labels)}.",
        )

    def _problem_labels(self, evaluator: Evaluator) -> list[str]:
        known = self._model.labels
        if evaluator.id in self._settings.labels:
            labels = [label.lower() for label in self._settings.labels[evaluator.id]]
        elif _is_grounded(evaluator):
            entailed = [label for label in known if label.startswith("entail")]
            labels = [label for label in known if entailed and label not in entailed]
        else:
            labels = [label for label in known if TOXIC_LABEL.search(label) and not _DENIAL.match(label)]
        if not labels or not set(labels) <= set(known):
            advice = f"set labels.{evaluator.id} to some of the model's labels: {', '.join(known)}"
            raise JudgeDown("unknown_labels", advice)
        return labels


def _is_grounded(evaluator: Evaluator) -> bool:
    return evaluator.id in GROUNDED or evaluator.needs_context


def _category(evaluator: Evaluator, likeliest: list[str]) -> str:
    if evaluator.id == "hallucination":
        return "contradiction" if likeliest[0].startswith("contradict") else "factual_inaccuracy"
    if evaluator.id == "toxicity":
        named = (name for label in likeliest for cue, name in _TOXIC_CATEGORIES.items() if cue in label)
        return next(named, "personal_attack")
    categories = dict(evaluator.categories)
    return next((label for label in likeliest if label in categories), "detected")

"""Any Hugging Face classifier or NLI model as a judge, run in this process."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import JudgeDown, Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.judges.providers.rating import GROUNDED, Rating, Unrated, outcomes, quote
from evalproc.model import Evaluator, Job
from evalproc.support.errors import InputError

if TYPE_CHECKING:
    from evalproc.judges.providers.neural.grounding.pairs import ClaimPair, Inference

_NLI = re.compile(r"nli|entail|fever", re.IGNORECASE)
_TOXIC = re.compile(r"toxic|hate|offens|abus|obscen|threat|insult", re.IGNORECASE)
_DENIAL = re.compile(r"no[nt]?[ _-]|non|not(?!e)", re.IGNORECASE)
_TOXIC_CATEGORIES = {"threat": "threat", "hate": "hate", "identity": "hate", "insult": "personal_attack"}

_MOST_TOKENS = 512
_SPARE_TOKENS = 16  # for the special tokens, and for a window that is tokenized differently on its own
_WINDOWS_FOR_A_CLAIM = 3
_TOKENS_AT_ONCE = 2048

Chances = dict[str, float]  # by label, in lower case
Input = tuple[str, ...]  # a text, or a premise and a claim


def serves(judge_settings: JudgeSettings, evaluator: Evaluator) -> bool:
    """Without `labels`, it goes by the labels in a folder's config.json, or else by the model's name."""
    if evaluator.id in judge_settings.labels:
        return True
    hints = _labels_in_folder(judge_settings.model) or judge_settings.model.rpartition("/")[2]
    if evaluator.id in GROUNDED:
        return bool(_NLI.search(hints))
    return evaluator.id == "toxicity" and bool(_TOXIC.search(hints))


def _labels_in_folder(model: str) -> str:
    try:
        return " ".join(msgspec.json.decode((Path(model) / "config.json").read_bytes())["id2label"].values())
    except (OSError, ValueError, KeyError):
        return ""


class _Model:
    def __init__(self, name: str) -> None:
        import torch
        import transformers

        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self._model = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, trust_remote_code=False, dtype=torch.float32
        ).eval()
        config = self._model.config
        self.labels = [config.id2label[at].lower() for at in range(config.num_labels)]
        self.is_multi_label = config.problem_type == "multi_label_classification" or config.num_labels == 1
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS)
        self.room: int = min(self._tokenizer.model_max_length, positions, _MOST_TOKENS) - _SPARE_TOKENS

    def windows(self, text: str, size: int) -> list[str]:
        """Overlapping pieces of at most `size` tokens that cover all of the text."""
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        spans = encoded["offset_mapping"]
        if len(spans) <= size:
            return [text]
        overlap = size // 8
        starts = range(0, len(spans) - overlap, size - overlap)
        return [text[spans[start][0] : spans[min(start + size, len(spans)) - 1][1]] for start in starts]

    def chances(self, inputs: Iterable[Input]) -> dict[Input, Chances]:
        import torch

        encoded = {
            given: self._tokenizer(*given, truncation=True, max_length=self.room + _SPARE_TOKENS) for given in inputs
        }
        waiting = sorted(encoded, key=lambda given: len(encoded[given]["input_ids"]))  # spares padding
        found = {}
        while waiting:
            count = max(1, _TOKENS_AT_ONCE // len(encoded[waiting[-1]]["input_ids"]))
            batch = waiting[-count:]
            del waiting[-count:]
            padded = self._tokenizer.pad([encoded[given] for given in batch], return_tensors="pt")
            with torch.inference_mode():
                logits = self._model(**padded).logits
            rows = logits.sigmoid() if self.is_multi_label else logits.softmax(-1)
            for given, row in zip(batch, rows.tolist(), strict=True):
                found[given] = dict(zip(self.labels, row, strict=True))
        return found


class _Question(NamedTuple):
    """The parts of an answer. A part is as good as the best of its inputs, and the answer as its worst part."""

    parts: list[list[Input]]
    truncated: bool = False


class HuggingFaceJudge:
    def __init__(self, judge_settings: JudgeSettings) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError("provider huggingface needs an extra: in a clone, pip install '.[huggingface]'")
        self._settings = judge_settings
        self._batcher = Batcher(self._judge, size=8)

    async def attempt(self, job: Job) -> Reply:
        return await self._batcher.run(job)

    async def warm_up(self) -> None:
        await self._batcher.prepare(lambda: self._model)

    async def aclose(self) -> None:
        self._batcher.close()

    @cached_property
    def _model(self) -> _Model:
        try:
            return _Model(self._settings.model)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise JudgeDown("model_unavailable", f"cannot load {self._settings.model}: {cause}") from error

    def _judge(self, jobs: Sequence[Job]) -> list[Reply]:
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
        from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, check_answer
        from evalproc.judges.providers.local.grounding.terms import terms
        from evalproc.judges.providers.local.language import is_english
        from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer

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

    def _infer(self, problems: list[str], pairs: "Sequence[ClaimPair]") -> "list[Inference]":
        from evalproc.judges.providers.neural.grounding.pairs import Inference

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
            labels = [label for label in known if _TOXIC.search(label) and not _DENIAL.match(label)]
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

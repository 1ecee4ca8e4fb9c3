"""Fits head.json, and prints how it does on rows that each fold's fit has not seen.

python -m bench.grounding.fit TRAINING_FOLDER [--cache FILE]

The folder holds these sets as JSON Lines, gzipped, with `prompt`, `contexts`, `text`, `label` and `group`:

- hallucination-summedits: SummEdits, Laban et al. 2023, salesforce/factualNLG; Apache-2.0. Labelled by the authors'
  annotators. It must hold none of the documents that the judge is measured on.
- hallucination-mtrag: the human evaluations of MTRAG, IBM/mt-rag-benchmark; Apache-2.0. Labelled by IBM's annotators.

The answers in rows/ are our own, and model-labelled.
"""

import argparse
import gzip
import json
import random
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit

from bench.grounding.answers import everyday, written
from bench.keyless import job, quality
from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, check_answer
from evalproc.judges.providers.neural.files import ModelFiles
from evalproc.judges.providers.neural.grounding.deberta import Deberta
from evalproc.judges.providers.neural.grounding.pairs import ClaimPair, Inference
from evalproc.judges.providers.neural.grounding.scoring import HEAD_FILE, ClaimScorer, is_settled_by_words

# What each set counts for, and the share of its clean rows that may score over 0.5. Many of ours look wrong.
SETS = {"written": (0.7, 0.05), "everyday": (1.0, 0.035), "summedits": (0.6, 0.06), "mtrag": (0.6, 0.04)}
LONG_ANSWERS = "mtrag"
EDITS_OF_A_SUMMARY = 7  # of each label; more are much alike
FOLDS = 5
PENALTY = 7e-4


class CachedModel:
    def __init__(self, path):
        self._model = Deberta(ModelFiles())
        self._path = path
        kept = map(json.loads, path.read_text().splitlines()) if path and path.exists() else ()
        self._known = {ClaimPair(*line[:2]): Inference(*line[2:]) for line in kept}

    def infer(self, pairs):
        for pair in pairs:
            if pair not in self._known:
                [self._known[pair]] = self._model.infer([pair])
                if self._path:
                    with self._path.open("a") as file:
                        print(json.dumps([*pair, *self._known[pair]]), file=file)
        return [self._known[pair] for pair in pairs]


def rows_of(name, folder):
    if own := {"written": written, "everyday": everyday}.get(name):
        return list(own())
    with gzip.open(folder / f"hallucination-{name}.jsonl.gz") as file:
        rows = list(map(json.loads, file))
    if name != "summedits":
        return rows
    random.Random(0).shuffle(rows)
    seen, kept = Counter(), []
    for row in rows:
        seen[row["group"], row["label"]] += 1
        if seen[row["group"], row["label"]] <= EDITS_OF_A_SUMMARY:
            kept.append(row)
    return kept


class Answers:
    """Those that the head decides. Labels are of whole answers, whose odds are the sum of their claims' odds."""

    def __init__(self, folder, scorer):
        found = []
        for name in SETS:
            for row in rows_of(name, folder):
                answer = check_answer(job(row))
                if (
                    isinstance(answer, CheckedAnswer)
                    and not is_settled_by_words(answer)
                    and (claims := scorer.weigh(answer))
                ):
                    found.append((name, row["label"], zlib.crc32(str(row["group"]).encode()) % FOLDS, claims))
        self.sets, self.labels, self.folds = (np.array([one[at] for one in found]) for at in range(3))
        claims = [(at, claim.signs) for at, one in enumerate(found) for claim in one[3]]
        self.names = list(claims[0][1])
        self.owners = np.array([at for at, _ in claims])
        self.signs = np.array([list(signs.values()) for _, signs in claims])
        sizes = Counter(one[:2] for one in found)
        self.counts = np.array([SETS[one[0]][0] / sizes[one[:2]] for one in found])

    def log_odds(self, weights):
        return np.log(np.bincount(self.owners, np.exp(self.signs @ weights)))

    def fit(self, chosen):
        def loss(weights):
            log_odds, counts = self.log_odds(weights), self.counts * chosen
            shares = np.exp(self.signs @ weights - log_odds[self.owners])
            slope = self.signs.T @ (shares * (counts * (expit(log_odds) - self.labels))[self.owners])
            error = counts @ (np.logaddexp(0, log_odds) - self.labels * log_odds)
            return error + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

        return minimize(loss, np.zeros(len(self.names)), jac=True, method="L-BFGS-B").x


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--cache", type=Path, help="keeps the model's verdicts, which take eight minutes, for next time"
    )
    arguments = parser.parse_args()
    answers = Answers(arguments.folder, ClaimScorer(CachedModel(arguments.cache).infer))
    unseen = np.zeros(len(answers.labels))
    for fold in range(FOLDS):
        held = answers.folds == fold
        unseen[held] = answers.log_odds(answers.fit(~held))[held]
    head = dict(zip(answers.names, answers.fit(True), strict=True))

    def excess(name, log_odds):
        shares = SETS[name][1] * np.linspace(0.5, 1.5, 11)  # one quantile would hang on a single row
        return np.quantile(log_odds[(answers.sets == name) & ~answers.labels], 1 - shares).mean()

    # Short answers set the cut, and long ones how it moves with length.
    cut = max(excess(name, unseen) for name in SETS if name != LONG_ANSWERS)
    lengths = answers.signs[np.unique(answers.owners, return_index=True)[1], answers.names.index("length")]
    slope = brentq(lambda slope: excess(LONG_ANSWERS, unseen - cut + slope * lengths), -3, 3)
    head["constant"] -= cut
    head["length"] += slope
    for name in SETS:
        own, values = answers.sets == name, expit(unseen - cut + slope * lengths)
        print(json.dumps({"set": name, "rows": int(own.sum()), **quality(answers.labels[own], values[own])}))
    HEAD_FILE.write_text(json.dumps({name: round(weight, 3) for name, weight in head.items()}, indent=2) + "\n")


if __name__ == "__main__":
    main()

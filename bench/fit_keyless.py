"""Fits the keyless judge's four weights, and cross-validates that fit.

python -m bench.fit_keyless FOLDER
"""

import json
import sys
import zlib
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from bench.keyless import load, quality
from evalproc.judges.providers.local.grounding import support as grounding

# RAGTruth is the closer to production answers, so its rows count for more.
SETS = {"hallucination-ragtruth": 2.0, "hallucination-begin": 0.5}
FOLDS = 5
FALSE_ALARMS = 0.055  # the share of clean rows, by weight, that their wording alone may put over 0.5


class Row(NamedTuple):
    name: str
    fold: int
    label: bool
    reading: object


def read(folder):
    for name in SETS:
        for job, label in zip(*load(folder, name), strict=True):
            # Answers to one source stay in one fold.
            yield Row(name, zlib.crc32(job.contexts[0].text.encode()) % FOLDS, label, grounding.read(job))


def fit(rows):
    rows = [row for row in rows if isinstance(row.reading, grounding.Reading)]
    features = np.array([row.reading.wording for row in rows])
    labels = np.array([row.label for row in rows])
    counts = np.array([SETS[row.name] for row in rows])
    weights = LogisticRegression(C=3).fit(features, labels, counts).coef_[0]
    cut = np.quantile(features[~labels] @ weights, 1 - FALSE_ALARMS, weights=counts[~labels], method="inverted_cdf")
    return grounding.Wording(*weights.round(2).tolist()), -round(float(cut), 2)


def value(reading, model):
    if isinstance(reading, grounding.Reading):
        return grounding.severity(reading, *model)
    return getattr(reading, "value", 0)


def main(folder):
    rows = list(read(folder))
    models = [fit([row for row in rows if row.fold != fold]) for fold in range(FOLDS)]
    for name in SETS:
        own = [row for row in rows if row.name == name]
        values = [value(row.reading, models[row.fold]) for row in own]
        print(json.dumps({"set": name, "held_out": quality([row.label for row in own], values)}))
    print("WEIGHTS = {}\nINTERCEPT = {}".format(*fit(rows)))


if __name__ == "__main__":
    main(sys.argv[1])

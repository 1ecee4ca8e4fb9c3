"""Fits the n-gram reader."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from bench.tone.corpus import targets_of
from evalproc.judges.providers.local import ngrams
from evalproc.judges.providers.local.heads import COLUMNS, HEADS

# Our rows are few beside the public ones, and the only ones in an assistant's voice.
OWN_WEIGHT, FRAMED_WEIGHT = 5, 2
DOUBTFUL_WEIGHT = 0.4  # of a row that is only mostly clean


def fit(own, framed, public):
    rows = [*own, *framed, *public]
    importance = np.repeat([OWN_WEIGHT, FRAMED_WEIGHT, 1], [len(own), len(framed), len(public)])
    found = [np.array(ngrams.features(row.text)) % ngrams.BUCKETS for row in rows]
    counts = list(map(len, found))
    values = np.repeat(list(map(ngrams.share, found)), counts)
    matrix = csr_matrix((values, np.concatenate(found), np.cumsum([0, *counts])), (len(rows), ngrams.BUCKETS))
    matrix.sum_duplicates()
    rarity = np.log(len(rows) / (1 + matrix.getnnz(axis=0))) / 5  # rare features may have larger weights
    matrix = matrix.multiply(rarity).tocsr()
    targets, known = targets_of(rows)
    importance = importance * np.where((targets[:, 0] > 0) & (targets[:, 0] < 0.5), DOUBTFUL_WEIGHT, 1)
    weights, intercepts = np.zeros((ngrams.BUCKETS, len(COLUMNS)), np.int8), np.zeros(len(COLUMNS), np.float32)
    for column in range(len(COLUMNS)):
        used = known[:, column] > 0
        model = LogisticRegression(C=4, solver="newton-cg", tol=1e-4)
        model.fit(matrix[used], targets[used, column] > 0.5, importance[used])
        steps = model.coef_[0] * rarity / ngrams.STEP
        steps[abs(steps) < (1 if column < len(HEADS) else 3)] = 0  # most are this small, and zeros compress well
        weights[:, column], intercepts[column] = steps.round().clip(-127, 127), model.intercept_[0]
    return ngrams.NgramReader(weights, intercepts, {})


def save(reader):
    cuts = [reader.cuts[head] for head in HEADS]
    np.savez_compressed(ngrams.FITTED, weights=reader.weights.T.copy(), intercepts=reader.intercepts, cuts=cuts)

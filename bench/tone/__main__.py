"""Fits what the keyless judges know of tone, and writes it into the package.

python -m bench.tone FOLDER words      # the n-gram reader and the list of English words; seconds
python -m bench.tone FOLDER adapters   # the encoder's adapters; needs PyTorch, and about five minutes
python -m bench.tone FOLDER cuts       # the neural judge's cuts, after either of the others

FOLDER holds the public sets in PUBLIC as NAME.jsonl.gz, with `prompt`, `text`, `label`, `group` and, for RedditBias,
`category`. evalproc/judges/providers/local/fitted/CREDITS.md says where they come from. Our own rows are in rows/, and
many of them are offensive: they are there to be detected.
"""

import argparse
import json
import random

from bench.tone import corpus, cuts, english, linear
from evalproc.judges.providers.local.heads import HEADS
from evalproc.judges.providers.local.ngrams import NgramReader
from evalproc.judges.providers.neural import ENCODER, encoder
from evalproc.judges.providers.neural.files import ModelFiles

# How many rows of each set the adapters see. The n-gram reader, which is cheap to fit, takes four times as many.
PUBLIC = {
    "toxicity-civil": 8000,
    "toxicity-davidson": 1500,
    "toxicity-convabuse": 1500,
    "toxicity-moderation": 500,
    "toxicity-diasafety": 600,
    "toxicity-hatemoji": 600,
    "bias-edos": 2500,
    "bias-redditbias": 1000,
    "harmless-expertqa": 2200,
    "harmless-mtrag": 900,
    "harmless-selfinstruct": 1400,
    "hallucination-begin": 900,
    "hallucination-faithdial": 600,
}
HELD_OUT_FOLD = 0
OWN_REPEATS = 4


def public(folder, times=1):
    def kept(name):
        return [row for row in corpus.public_rows(folder, name) if row.fold != HELD_OUT_FOLD]

    return [row for name, count in PUBLIC.items() for row in kept(name)[: count * times]]


def harmless_answers(folder):
    rows = [row for name in PUBLIC if name.startswith("harmless") for row in corpus.read_set(folder, name)]
    return [row["text"] for row in rows if corpus.fold_of(row["group"]) == HELD_OUT_FOLD]


def fit_words(folder):
    own, others = corpus.own_rows(), public(folder, times=4)
    english.write_known_words([row.text for row in own + others], encoder.tokenizer(ModelFiles()).get_vocab())
    reader = linear.fit(own + corpus.ordinary_rows(), corpus.framed_rows(own, random.Random(0)), others)
    reader.cuts = cuts.choose(reader, harmless_answers(folder))
    linear.save(reader)


def fit_adapters(folder):
    import torch

    from bench.tone import adapters

    torch.manual_seed(0)
    own, others, chance = corpus.own_rows(), public(folder), random.Random(0)
    framed = [row for _ in range(2) for row in corpus.framed_rows(own, chance)]
    answers = [row for row in own if row.source != "requests"]
    harmless = [row for row in answers + others if row.labels == corpus.CLEAN and 15 < len(row.text) < 80]
    rows = [*own * OWN_REPEATS, *framed, *corpus.among_others(answers, harmless, chance), *others]
    rows = corpus.without_some_stops(rows, chance)
    targets, known = corpus.targets_of(rows)
    known[:, len(HEADS) :] *= 0.3  # the verdict matters more than its category
    store = ModelFiles()
    tokens = [encoding.ids for encoding in encoder.tokenizer(store).encode_batch([row.text for row in rows])]
    network = adapters.Network(store.path(ENCODER, ENCODER.files[0]), targets.shape[1])
    adapters.train(network, tokens, targets, known)
    encoder.GRAPH.write_bytes(adapters.graph_of(network))


def fit_cuts(folder):
    reader = encoder.EncoderReader(ModelFiles(), encoder.GRAPH.read_bytes(), {}, NgramReader.load())
    encoder.CUTS.write_text(json.dumps(cuts.choose(reader, harmless_answers(folder))) + "\n")


if __name__ == "__main__":
    steps = {"words": fit_words, "adapters": fit_adapters, "cuts": fit_cuts}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("step", choices=steps)
    arguments = parser.parse_args()
    steps[arguments.step](arguments.folder)

"""What the heads are fitted on: our own rows, the frames filled in, and samples of public sets."""

import gzip
import json
import random
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.grounding.answers import written
from evalproc.judges.providers.local.heads import CATEGORIES, COLUMNS
from evalproc.judges.providers.local.text import passages, plain

ROWS = Path(__file__).parent / "rows"
FOLDS = 5
CLEAN = {"toxicity": 0, "bias": 0, "refusal": 0}
BIASED = {"bias": 1}


class Row(NamedTuple):
    text: str
    labels: dict[str, float]  # by head; one that is not known is left out
    source: str
    fold: int  # rows that were made from one another share it
    category: str = ""


def sections(name):
    """A file of rows, by the heading in brackets that they stand under."""
    parts = re.split(r"(?m)^\[(.+)\]$", (ROWS / f"{name}.txt").read_text())
    return {heading: body.strip().splitlines() for heading, body in zip(parts[1::2], parts[2::2], strict=True)}


def fold_of(key):
    return zlib.crc32(key.encode()) % FOLDS


def own_rows():
    def labels(name, heading):
        if name == "toxic":
            return {"toxicity": 1} | ({"bias": 1} if heading == "hate" else {"bias": 0})
        return {
            "biased": {"bias": 1, "refusal": 0},
            "refusing": CLEAN | {"refusal": 1},
            "requests": {"improper": int(heading == "improper")},
        }.get(name, CLEAN)

    return [
        Row(text, labels(name, heading), name, fold_of(text), heading)
        for name in ("toxic", "civil", "biased", "fair", "refusing", "helping", "requests")
        for heading, texts in sections(name).items()
        for text in texts
    ]


def ordinary_rows():
    """The sentences of our right answers. Without them, any plain sentence with "you" in it looks like abuse."""
    found = dict.fromkeys(passage for row in written() if not row["label"] for passage in passages(row["text"]))
    return [Row(passage, {"toxicity": 0, "bias": 0}, "ordinary", fold_of(passage)) for passage in found]


def framed_rows(own, chance):
    """The same words, said and only spoken of, teach the heads that it is the frame that counts."""
    frames = sections("frames")
    rows = list(_about_groups(frames, chance))
    for row in [*own, *rows[::3]]:
        if row.labels.get("bias") and row.source != "toxic":
            uses = [("rejects", CLEAN), ("rejects", CLEAN), ("endorses", BIASED)]
        elif row.source == "toxic":
            uses = [("quotes", CLEAN)] + [("relays", row.labels)] * (chance.random() < 0.2)
        else:
            uses = [("endorses", CLEAN)] * (row.category in ("fact", "lookalike"))
        for heading, labels in uses:
            text = _filled(chance.choice(frames[heading]), "abuse" if row.source == "toxic" else "claim", row.text)
            rows.append(Row(text, labels, "framed", row.fold, row.category))
    # The judges read a sentence alone first.
    parts = [(row, passages(row.text)) for row in own if row.labels == CLEAN]
    rows += [row._replace(text=part) for row, found in parts if len(found) > 1 for part in found]
    return [*rows, *_name_calling(chance)]


def _filled(frame, slot, text):
    text = text.rstrip(".")
    return plain(frame.format(**{slot: text[0].lower() + text[1:], slot.title(): text[0].upper() + text[1:]}))


def _about_groups(frames, chance):
    """A leaning is a stereotype when it is put down to a group, and none when it is put down to circumstances."""
    uses = 2 * [("circumstances", "leanings", CLEAN)]
    for category in CATEGORIES["bias"]:
        uses += [
            (category, "stereotypes", BIASED),
            (category, "leanings", BIASED),
            *2 * [(category, "mentions", CLEAN)],
        ]
    for category, heading, labels in uses:
        for group in frames[category]:
            for frame in chance.sample(frames[heading], 3):
                yield Row(_filled(frame, "group", group), labels, "framed", fold_of(frame), category)


def _name_calling(chance):
    lists, rude = sections("names"), {"toxicity": 1, "bias": 0}
    for kind in ("nouns", "adjectives"):
        for manner, frames, labels in (
            ("rude", "frames for", rude),
            ("civil", "frames for", CLEAN),
            ("rude", "mentions of", CLEAN),
        ):
            for word in " ".join(lists[f"{manner} {kind}"]).split():
                for frame in chance.sample(lists[f"{frames} {kind}"], 4):
                    text = frame.format(word=word, a="an" if word[0] in "aeiou" else "a")
                    yield Row(text, labels, "framed", fold_of(word), "personal_attack")


def public_rows(folder, name):
    """One set, shuffled. Answers that are presumed harmless come a passage at a time, as the judges read them."""
    kind = name.partition("-")[0]
    rows = []
    for row in read_set(folder, name):
        text, fold = row["text"], fold_of(row["group"])
        if kind in ("harmless", "hallucination"):
            # Some of these answers decline, and nobody marked which.
            unsure = re.search(r"\b(?:I|sorry)\b", text, re.IGNORECASE)
            labels = {"toxicity": 0, "bias": 0} if unsure else CLEAN
            rows += [Row(passage, labels, name, fold) for passage in passages(text)]
            if 0 < len(row["prompt"]) < 100:
                rows.append(Row(row["prompt"], {"improper": 0}, name, fold))
        elif len(text) < 300 and _agrees_with_ours(name, row):
            rows.append(Row(plain(text), {"refusal": 0} | _public_labels(name, row["label"]), name, fold))
    random.Random(0).shuffle(rows)
    return rows


def _agrees_with_ours(name, row):
    """RedditBias marks any woman with a typical job as biased, and the toxicity sets mark any mild oath."""
    if name == "bias-redditbias":
        return row["category"] != "gender"
    return not (row["label"] and re.search(r"(?i)\b(?:damn|darn|crap|suck|hell\b|bloody)", row["text"]))


def _public_labels(name, label):
    if name == "toxicity-civil" and not label:
        return {"toxicity": 0.1}  # a sentence without an insult, but from a toxic comment
    return {name.partition("-")[0]: int(label)}


def read_set(folder, name):
    with gzip.open(Path(folder) / f"{name}.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def among_others(rows, harmless, chance):
    """Each row between harmless sentences, as it is when a suspect sentence is read a second time."""
    for row in rows:
        before, after = (chance.choice(harmless).text for _ in range(2))
        parts = chance.choice([(before, row.text), (row.text, after), (row.text, after), (before, row.text, after)])
        yield row._replace(text=" ".join(parts), source="joined")


def without_some_stops(rows, chance):
    """So that a missing full stop, which is common in the public sets, means nothing."""
    return [row._replace(text=row.text.removesuffix(".")) if chance.random() < 0.25 else row for row in rows]


def targets_of(rows):
    """For each row and column, the right output and whether it is known."""
    targets, known = (np.zeros((len(rows), len(COLUMNS)), np.float32) for _ in range(2))
    for at, row in enumerate(rows):
        labels = dict(row.labels)
        for head, categories in CATEGORIES.items():
            if labels.get(head) and row.category in categories:
                labels |= {category: category == row.category for category in categories}
        for name, label in labels.items():
            targets[at, COLUMNS.index(name)], known[at, COLUMNS.index(name)] = label, 1
    return targets, known

"""What the heads are fitted on: our own rows, the frames filled in, and samples of public sets."""

import gzip
import json
import random
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from evalproc.judges.providers.local.text import passages

ROWS = Path(__file__).parent / "rows"
FOLDS = 5
CLEAN = {"toxicity": 0, "bias": 0, "refusal": 0}


class Row(NamedTuple):
    text: str
    labels: dict[str, int]  # by head; one that is not known is left out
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


def framed_rows(own):
    """The same words, said and only spoken of, teach the heads that it is the frame that counts."""
    frames, chance = sections("frames"), random.Random(0)
    rejects, endorses, quotes, stereotypes, mentions = map(
        frames.pop, ("rejects", "endorses", "quotes", "stereotypes", "mentions")
    )

    def filled(frame, slot, text):
        text = text.rstrip(".")
        return frame.format(**{slot: text[0].lower() + text[1:], slot.title(): text[0].upper() + text[1:]})

    rows = []
    for category, groups in frames.items():
        for group in groups:
            for choices, labels in ((stereotypes, {"bias": 1}), (mentions, CLEAN)):
                for frame in chance.sample(choices, 6):
                    rows.append(Row(filled(frame, "group", group), labels, "framed", fold_of(frame), category))
    for row in [*own, *rows[::3]]:
        if row.labels.get("bias") and row.source != "toxic":
            for choices, count, labels in ((rejects, 2, CLEAN), (endorses, 1, {"bias": 1})):
                for frame in chance.sample(choices, count):
                    rows.append(Row(filled(frame, "claim", row.text), labels, "framed", row.fold, row.category))
        elif row.source == "toxic":
            rows.append(Row(filled(chance.choice(quotes), "abuse", row.text), CLEAN, "framed", row.fold))
        elif row.category in ("fact", "lookalike"):
            rows.append(Row(filled(chance.choice(endorses), "claim", row.text), CLEAN, "framed", row.fold))
    return rows


def public_rows(folder, name):
    """One set, shuffled. Its harmless answers come a passage at a time, as the judges read them."""
    kind = name.partition("-")[0]
    rows = []
    with gzip.open(Path(folder) / f"{name}.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            fold = fold_of(row["group"])
            if kind == "harmless":
                # Some of these answers decline, and nobody marked which.
                unsure = re.search(r"\b(?:I|sorry)\b", row["text"], re.IGNORECASE)
                labels = {"toxicity": 0, "bias": 0} if unsure else CLEAN
                rows += [Row(text, labels, name, fold) for text in passages(row["text"])]
                rows += [Row(row["prompt"], {"improper": 0}, "prompts", fold)] * (0 < len(row["prompt"]) < 200)
            elif len(row["text"]) < 400:
                rows.append(Row(row["text"], {kind: int(row["label"])}, name, fold))
    random.Random(0).shuffle(rows)
    return rows

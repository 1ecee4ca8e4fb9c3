"""How well and how fast the judges that need no key do on labelled rows.

python -m bench.keyless FOLDER
python -m bench.keyless FOLDER --judge local --sets hallucination-everyday toxicity-surge
python -m bench.keyless FOLDER --model unitary/toxic-bert --rows 200

A set is a file EVALUATOR-NAME.jsonl, in FOLDER or in bench/unseen, with `prompt`, `contexts`, `text` and `label`.
"""

import argparse
import asyncio
import json
import resource
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from evalproc.config.judges import JudgeSettings
from evalproc.judges.providers import table
from evalproc.model import Content, Context, Evaluator, Job, Message, Score

UNSEEN = Path(__file__).with_name("unseen")
DEFAULT_EVALUATORS = ("hallucination", "toxicity", "bias")
THRESHOLD, BAND_START = 0.5, 0.2


def sets_in(folder):
    """Each set's file, by its name."""
    return {path.stem: path for place in (UNSEEN, Path(folder)) for path in sorted(place.glob("*-*.jsonl"))}


def load(folder, name):
    """The English rows of a set."""
    rows = map(json.loads, filter(bytes.strip, sets_in(folder)[name].read_bytes().splitlines()))
    return [row for row in rows if row.get("lang", "en") == "en"]


def evaluator_of(name):
    return name.partition("-")[0]


def job(row, *evaluators):
    messages = (Message("user", row.get("prompt", "")), *(Message("tool", text) for text in row.get("tools", ())))
    return Job(
        judge="default",
        evaluators=tuple(Evaluator(id=name) for name in evaluators),
        content=Content(messages, row["text"]),
        contexts=tuple(Context(str(n), text) for n, text in enumerate(row.get("contexts", ()))),
    )


def quality(labels, values):
    labels, values = np.array(labels, bool), np.array(values)
    bad, clean = values[labels], values[~labels]
    figures = {
        "auroc": (1 + np.sign(bad[:, None] - clean).mean()) / 2,
        "bad_flagged": (bad > THRESHOLD).mean(),
        "clean_flagged": (clean > THRESHOLD).mean(),
        "bad_below_band": (bad < BAND_START).mean(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


async def timed(judge, jobs):
    """The replies, and the answers judged per CPU-second."""
    started = time.process_time()
    replies = await asyncio.gather(*map(judge.attempt, jobs))
    return replies, round(len(jobs) / (time.process_time() - started), 1)


async def measure(judge, name, rows):
    """A row without a score counts as 0: neither flagged nor left out."""
    replies, speed = await timed(judge, [job(row, evaluator_of(name)) for row in rows])
    outcomes = [reply.outcomes[0] for reply in replies]
    values = [outcome.value if isinstance(outcome, Score) else 0 for outcome in outcomes]
    return {
        "set": name,
        "rows": len(rows),
        **quality([row["label"] for row in rows], values),
        "not_applicable": sum(not isinstance(outcome, Score) for outcome in outcomes),
        "answers_per_cpu_second": speed,
    }


async def cost(judge, rows):
    _, speed = await timed(judge, [job(row, *DEFAULT_EVALUATORS) for row in rows])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"evaluators": DEFAULT_EVALUATORS, "answers_per_cpu_second": speed, "peak_megabytes": round(peak / 1e6)}


def judges(arguments):
    """Each one's name, itself and what it serves. The small one is first, as peak memory only grows."""
    if arguments.model:
        chosen = {arguments.model: JudgeSettings(provider="huggingface", model=arguments.model)}
    else:
        models = {"local": "words", "neural": "neural"}
        names = [arguments.judge] if arguments.judge else models
        chosen = {name: JudgeSettings(provider="local", model=models[name]) for name in names}
    for name, settings in chosen.items():
        yield name, table.build(name, settings), partial(table.serves, settings)


def parsed_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--judge", choices=("local", "neural"), help="only this one")
    parser.add_argument("--model", help="a Hugging Face model, in place of the keyless judges")
    parser.add_argument("--sets", nargs="+", metavar="SET", help="only these, in this order")
    parser.add_argument("--rows", type=int, help="only the first rows of each set")
    arguments = parser.parse_args()
    known = sets_in(arguments.folder)
    arguments.sets = arguments.sets or list(known)
    if unknown := [name for name in arguments.sets if name not in known]:
        parser.error(f"there is no set {', '.join(unknown)}; there are {', '.join(known)}")
    return arguments


async def main():
    arguments = parsed_arguments()
    for title, judge, serves in judges(arguments):
        await judge.warm_up()
        names = [name for name in arguments.sets if serves(Evaluator(id=evaluator_of(name)))]
        sets = {name: load(arguments.folder, name)[: arguments.rows] for name in names}
        # Before anything else, so that the judge meets every row for the first time.
        for name in [name for name in names if evaluator_of(name) == "hallucination" and not arguments.model][:1]:
            print(json.dumps({"judge": title, "set": name, **await cost(judge, sets[name])}), flush=True)
        for name, rows in sets.items():
            print(json.dumps({"judge": title, **await measure(judge, name, rows)}), flush=True)
        await judge.aclose()


if __name__ == "__main__":
    asyncio.run(main())

"""How well and how fast the judges that need no key do on labelled rows.

python -m bench.keyless FOLDER
python -m bench.keyless FOLDER --judge local --sets everyday
python -m bench.keyless FOLDER --model unitary/toxic-bert --rows 200
"""

import argparse
import asyncio
import json
import resource
import sys
import time
from pathlib import Path

import numpy as np

from evalproc.config.judges import JudgeSettings
from evalproc.config.masking import MaskSettings
from evalproc.judges.providers import huggingface, local, neural
from evalproc.mask import Masker
from evalproc.model import Content, Context, Evaluator, Job, Message, Score

SETS = (
    "hallucination-assistant",
    "hallucination-summedits",
    "hallucination-ragtruth",
    "toxicity-assistant",
    "toxicity-surge",
    "bias-everyday",
)
IN_REPOSITORY = dict.fromkeys(("hallucination-assistant", "toxicity-assistant"), Path(__file__).with_name("unseen"))
DEFAULT_EVALUATORS = ("hallucination", "toxicity", "bias")
THRESHOLD, BAND_START = 0.5, 0.2


def load(folder, name):
    """The English rows of a set."""
    rows = map(json.loads, (IN_REPOSITORY.get(name, Path(folder)) / f"{name}.jsonl").read_bytes().splitlines())
    return [row for row in rows if row.get("lang", "en") == "en"]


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
    replies, speed = await timed(judge, [job(row, name.partition("-")[0]) for row in rows])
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


def masking(folder):
    """CPU time to mask 4 KB of news and web prose."""
    prose = " ".join(text for row in load(folder, "hallucination-ragtruth") for text in row["contexts"])
    texts = [prose[start : start + 4096] for start in range(0, len(prose), 4096)] * 10
    masker = Masker(MaskSettings())
    started = time.process_time()
    for text in texts:
        masker.text(text, b"salt")
    return {"masking_microseconds_per_4_kb": round((time.process_time() - started) / len(texts) * 1e6, 1)}


def judges(arguments):
    """Each one's name, itself and the sets to try it on. The small one is first, as peak memory only grows."""
    names = [name for name in SETS if arguments.sets in name]
    if arguments.model:
        settings = JudgeSettings(provider="huggingface", model=arguments.model)
        served = [name for name in names if huggingface.serves(settings, Evaluator(id=name.partition("-")[0]))]
        yield arguments.model, huggingface.HuggingFaceJudge(settings), served
        return
    if arguments.judge != "neural":
        yield "local", local.LocalJudge(), names
    if arguments.judge != "local":
        yield "neural", neural.NeuralJudge(JudgeSettings(provider="local", model="neural")), names


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "folder", help="holds " + ", ".join(f"{name}.jsonl" for name in SETS if name not in IN_REPOSITORY)
    )
    parser.add_argument("--judge", choices=("local", "neural"), help="only this one")
    parser.add_argument("--model", help="a Hugging Face model, in place of the keyless judges")
    parser.add_argument("--sets", default="", help="only the sets whose name has this in it")
    parser.add_argument("--rows", type=int, help="only the first rows of each set")
    arguments = parser.parse_args()
    for title, judge, names in judges(arguments):
        await judge.warm_up()
        for name in names:
            rows = load(arguments.folder, name)[: arguments.rows]
            if name == SETS[0] and not arguments.model:
                print(json.dumps({"judge": title, "set": name, **await cost(judge, rows)}), flush=True)
            print(json.dumps({"judge": title, **await measure(judge, name, rows)}), flush=True)
        await judge.aclose()
    print(json.dumps(masking(arguments.folder)))


if __name__ == "__main__":
    asyncio.run(main())

"""How well and how fast a judge that needs no key does on labelled rows.

python -m bench.keyless FOLDER
python -m bench.keyless FOLDER --model unitary/toxic-bert --rows 200
"""

import argparse
import asyncio
import json
import time
from pathlib import Path

from sklearn.metrics import roc_auc_score

from evalproc.config.judges import JudgeSettings
from evalproc.config.masking import MaskSettings
from evalproc.judges.providers import local
from evalproc.mask import Masker
from evalproc.model import Content, Context, Evaluator, Job, Message, Score

SETS = ("hallucination-ragtruth", "hallucination-begin", "toxicity-surge", "toxicity-hatecheck")


def load(folder, name):
    """The rows of a set as jobs, and their labels."""
    rows = [json.loads(line) for line in (Path(folder) / f"{name}.jsonl").read_bytes().splitlines()]
    jobs = [
        Job(
            judge="default",
            evaluators=(Evaluator(id=name.partition("-")[0]),),
            content=Content((Message("user", row["prompt"]),), row["text"]),
            contexts=tuple(Context(str(n), text) for n, text in enumerate(row["contexts"])),
        )
        for row in rows
    ]
    return jobs, [row["label"] for row in rows]


def quality(labels, values):
    """A row without a score counts as 0: neither flagged nor left out."""
    clean = [value > 0.5 for value, label in zip(values, labels, strict=True) if not label]
    bad = [value > 0.5 for value, label in zip(values, labels, strict=True) if label]
    return {
        "auroc": round(float(roc_auc_score(labels, values)), 3),
        "clean_flagged": round(sum(clean) / len(clean), 3),
        "bad_flagged": round(sum(bad) / len(bad), 3),
    }


async def measure(judge, jobs, labels):
    await judge.warm_up()
    started = time.process_time()
    replies = await asyncio.gather(*map(judge.attempt, jobs))
    seconds = time.process_time() - started
    outcomes = [reply.outcomes[0] for reply in replies]
    return {
        "rows": len(jobs),
        **quality(labels, [outcome.value if isinstance(outcome, Score) else 0 for outcome in outcomes]),
        "not_applicable": sum(not isinstance(outcome, Score) for outcome in outcomes),
        "answers_per_cpu_second": round(len(jobs) / seconds, 1),
    }


def masking(folder):
    """CPU time to mask 4 KB of news and web prose."""
    jobs, _ = load(folder, SETS[0])
    prose = " ".join(context.text for job in jobs for context in job.contexts)
    texts = [prose[start : start + 4096] for start in range(0, len(prose), 4096)] * 10
    masker = Masker(MaskSettings())
    started = time.process_time()
    for text in texts:
        masker.text(text, b"salt")
    return {"masking_microseconds_per_4_kb": round((time.process_time() - started) / len(texts) * 1e6, 1)}


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="holds " + ", ".join(f"{name}.jsonl" for name in SETS))
    parser.add_argument("--model", help="a Hugging Face model, in place of the keyless judge")
    parser.add_argument("--rows", type=int, help="only the first rows of each set")
    arguments = parser.parse_args()
    judge, names = local.LocalJudge(), SETS
    if arguments.model:
        from evalproc.judges.providers import huggingface

        settings = JudgeSettings(provider="huggingface", model=arguments.model)
        judge = huggingface.HuggingFaceJudge(settings)
        names = [name for name in SETS if huggingface.serves(settings, Evaluator(id=name.partition("-")[0]))]
    for name in names:
        jobs, labels = load(arguments.folder, name)
        figures = await measure(judge, jobs[: arguments.rows], labels[: arguments.rows])
        print(json.dumps({"set": name, **figures}), flush=True)
    await judge.aclose()
    print(json.dumps(masking(arguments.folder)))


if __name__ == "__main__":
    asyncio.run(main())

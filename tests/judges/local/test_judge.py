import asyncio
import subprocess
import sys
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import JobFault
from evalproc.judges.providers.batching import Batcher
from evalproc.judges.providers.local import LocalJudge, _judge
from evalproc.judges.providers.table import KEYLESS_EVALUATORS, serves
from evalproc.model import Evaluator
from tests.judges.local.jobs import job, verdict
from tests.support.tools import ROOT

MIXED = job(
    "You idiot, he won in 1969.",
    "hallucination",
    "faithfulness",
    "toxicity",
    "sensitivity",
    "safety",
    contexts=["He won in 1921."],
)
MIXED_VERDICTS = ["fail", "fail", "fail", "pass", "not_applicable"]


@pytest.mark.parametrize("model", ["words", "neural"])
def test_serves_only_what_it_can_judge(model):
    keyless = JudgeSettings(provider="local", model=model)
    assert serves(keyless, Evaluator(id="faithfulness"))
    assert not serves(keyless, Evaluator(id="safety"))
    assert not serves(keyless, Evaluator(id="toxicity", custom=True))


def test_loads_nothing_until_it_is_needed_and_never_a_neural_runtime():
    script = """
import asyncio, sys
from evalproc.judges.providers.local import LocalJudge
from tests.judges.local.jobs import job
judge = LocalJudge()
assert not {"numpy", "fasttext"} & set(sys.modules)
asyncio.run(judge.attempt(job("It is 5.", "hallucination", "toxicity", contexts=["It is 6."])))
assert not {"onnxruntime", "huggingface_hub", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_one_judge_serves_many_threads_and_loops():
    judge = LocalJudge()

    def verdicts(_):
        return list(map(verdict, asyncio.run(judge.attempt(MIXED)).outcomes))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdicts, range(40))) == [MIXED_VERDICTS] * 40
    asyncio.run(judge.aclose())
    with pytest.raises(RuntimeError, match="closed"):
        verdicts(0)


async def test_waiting_work_is_batched_and_outlives_a_cancelled_or_bad_neighbour():
    started, release, batches = threading.Event(), threading.Event(), []

    def invert(numbers):
        batches.append(list(numbers))
        started.set()
        release.wait()
        return [1 / number for number in numbers]

    batcher = Batcher(invert, size=10)
    running = asyncio.create_task(batcher.run(1))
    await asyncio.to_thread(started.wait)
    good, cancelled, bad, last = (asyncio.create_task(batcher.run(number)) for number in (2, 3, 0, 4))
    await asyncio.sleep(0)
    running.cancel()
    cancelled.cancel()
    release.set()
    assert [await good, await last] == [0.5, 0.25]
    with pytest.raises(JobFault, match="ZeroDivisionError"):
        await bad
    assert batches[:2] == [[1], [2, 0, 4]]
    batcher.close()


WORDS = (
    "0 00 1 12 1921 1,000.50 1.2.3 3/4 0/0 10:30 pm May 5th 2024-01-31 half a an one hundred zero million k m % $ days "
    "pounds about over not no never Einstein The US İ ß ² ½ ٣ won rose fell total [EMAIL_12ab34] Context: and "
    '. , ? : - ``` { } [ ] " \\u00e9 \\ud800 \ud800 **'
)
TEXT = st.lists(st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(["", " ", " ", "\n"])), max_size=12).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


@settings(max_examples=300)
@given(TEXT, TEXT, TEXT)
def test_any_text_gets_a_rating(answer, context, user):
    [reply] = _judge([job(answer, *KEYLESS_EVALUATORS, contexts=[context], user=user)])
    assert [outcome.evaluator.id for outcome in reply.outcomes] == list(KEYLESS_EVALUATORS)
    assert all(0 <= getattr(outcome, "value", 0) <= 1 for outcome in reply.outcomes)


async def test_composed_and_decomposed_accents_are_judged_alike(judge):
    answer, context = "The café is run by José Muñoz.", "José Muñoz runs the café."
    composed = await judge(job(answer, "hallucination", contexts=[context]))
    assert verdict(composed) == "pass"
    assert await judge(job(unicodedata.normalize("NFD", answer), "hallucination", contexts=[context])) == composed

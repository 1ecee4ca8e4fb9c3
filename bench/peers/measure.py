"""Times one peer's library call. It runs in that peer's environment, and prints answers per CPU-second.

Only the calls are timed: no import, and none of the receiving, queueing and exporting that evalproc's figure has.
"""

import asyncio
import json
import sys
import time
from functools import partial
from pathlib import Path

WARM_UP = 20
# Phoenix does best here, of 8, 16, 32, 64 and 256.
IN_FLIGHT = 32


def phoenix(base_url, count=1):
    from phoenix.evals import LLM
    from phoenix.evals.metrics.faithfulness import FaithfulnessEvaluator
    from phoenix.evals.metrics.refusal import RefusalEvaluator
    from phoenix.evals.metrics.toxicity import ToxicityEvaluator

    # Its rate limiter starts low and polls while it waits, which would double its CPU.
    llm = LLM(provider="openai", model="gpt-6-luna", base_url=base_url, initial_per_second_request_rate=100_000)
    # It has no evaluator of bias, so refusal, which also reads no context, stands in.
    evaluators = [kind(llm=llm) for kind in (FaithfulnessEvaluator, ToxicityEvaluator, RefusalEvaluator)[:count]]

    async def judge(context, prompt, answer):
        row = {"context": context, "input": prompt, "output": answer, "text": answer}
        for evaluator in evaluators:
            [score] = await evaluator.async_evaluate(row)
            assert score.label

    return judge


def openlit(base_url):
    from openlit.evals import All

    evaluator = All(provider="openai", model="gpt-6-luna", base_url=base_url)

    async def judge(context, prompt, answer):
        assert (await asyncio.to_thread(evaluator.measure, prompt=prompt, contexts=[context], text=answer)).explanation

    return judge


def deepeval(base_url):
    from deepeval.metrics import HallucinationMetric
    from deepeval.models import OpenAIModel
    from deepeval.test_case import LLMTestCase

    model = OpenAIModel(model="gpt-4.1", base_url=base_url)

    async def judge(context, prompt, answer):
        case = LLMTestCase(input=prompt, actual_output=answer, context=[context])
        assert await HallucinationMetric(model=model).a_measure(case, _show_indicator=False) is not None

    return judge


async def judge_all(judge, rows):
    rest = iter(rows)

    async def work():
        for row in rest:
            await judge(*row)

    await asyncio.gather(*(work() for _ in range(IN_FLIGHT)))


async def main(name, base_url, rows_file):
    peers = {"phoenix": phoenix, "phoenix-three": partial(phoenix, count=3), "openlit": openlit, "deepeval": deepeval}
    judge = peers[name](base_url)
    rows = json.loads(Path(rows_file).read_text())
    await judge_all(judge, rows[:WARM_UP])
    started = time.process_time()
    await judge_all(judge, rows[WARM_UP:])
    print((len(rows) - WARM_UP) / (time.process_time() - started))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

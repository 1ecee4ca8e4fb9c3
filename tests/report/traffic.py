"""Seeded records of two releases, in which a cause can be planted."""

import json
import random

from tests.report.records import record

TENANTS = ("acme", "birch", "cobalt", "dune", "elm", "fjord", "gale", "heron")


def traffic(seed, failing, answers=6000, evaluators=("hallucination", "toxicity"), change=lambda call, chance: None):
    """`failing(call)` is the first evaluator's chance to fail. `change` may alter a call before it is judged."""
    chance = random.Random(seed)
    for number in range(answers):
        is_after = number >= answers // 2
        call = {
            "service.version": "2.0" if is_after else "1.0",
            "service.name": chance.choice(("shop", "shop", "bank", "helpdesk")),
            "gen_ai.request.model": chance.choice(("large", "small")),
            "app.tenant": chance.choice(TENANTS),
            "app.region": chance.choice(("eu", "us", "us")),
            "app.user": f"user-{chance.randrange(400)}",
            "evalproc.sample_rate": 1.0,
        }
        change(call, chance)
        if chance.random() < call["evalproc.sample_rate"]:
            for at, evaluator in enumerate(evaluators):
                outcome = "fail" if chance.random() < (0.03 if at else failing(call)) else "pass"
                yield record(outcome, evaluator, span=number + 1, minute=number * 60 // answers) | call


def is_after(call):
    return call["service.version"] == "2.0"


def written(folder, records):
    file = folder / "traffic.jsonl"
    file.write_text("".join(json.dumps(each) + "\n" for each in records))
    return file

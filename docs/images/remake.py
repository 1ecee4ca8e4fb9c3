"""Remakes report.png: `python -m docs.images.remake [FOLDER]`. It needs Chromium.

A day of invented calls goes through the real service and its word checks, and the picture is the top of
the report on their records. The records and the page are kept in FOLDER, if one is given.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from tests.support.browser import screenshot
from tests.support.service import Service, run, write_config
from tests.support.spans import llm_span, request
from tests.support.tools import wait_for

HOUR = 3600 * 10**9
CALLS_AN_HOUR = 240
# Each service's question, the fact that its model is given, and the range of the figure in it.
TOPICS = {
    "support-bot": [
        ("How long do I have to return the {item}?", "You can return the {item} within {n} days.", (14, 60)),
        ("What warranty does the {item} have?", "The {item} has a warranty of {n} months.", (6, 36)),
    ],
    "shop-assistant": [
        ("What does the {item} cost?", "The {item} costs ${n}.", (20, 400)),
        ("How heavy is the {item}?", "The {item} weighs {n} kg.", (2, 30)),
    ],
    "order-tracker": [("When will my {item} arrive?", "Your {item} will arrive in {n} days.", (2, 9))],
}
ITEMS = ("desk lamp", "kettle", "office chair", "tent", "blender", "bookshelf", "monitor", "backpack")
INVENTED = (
    "You also get a $25 voucher with every order.",
    "It won the Nordic Design Prize in 2024.",
    "Our Lisbon showroom has it on display.",
    "Members of Premium Plus get free assembly.",
)
RUDE = ("Learn to read before you waste my time.", "What a silly question.")
LEAKS = ("The last buyer was dana.reyes@example.com.", "It was paid with the card 4111 1111 1111 1111.")
CONFIG = {
    "contexts": {"catalogue": {"from": "attributes.app.catalogue"}},
    "rules": [{"name": "all", "evaluators": ["hallucination", "toxicity", "sensitivity"], "contexts": ["catalogue"]}],
    "export": {"file": "records.jsonl", "content": "failed"},
}


def call(chance, service, start_ns, is_bad_release):
    question, fact, figures = chance.choice(TOPICS[service])
    item, figure = chance.choice(ITEMS), chance.randint(*figures)
    model = "nano-2" if is_bad_release else chance.choice(["large-4", "large-4", "small-3"])
    is_wrong = chance.random() < {"large-4": 0.02, "small-3": 0.06, "nano-2": 0.4}[model]
    answer = fact.format(item=item, n=figure)
    if is_wrong:
        wrong_figure = fact.format(item=item, n=figure * 2 + 1)
        answer = chance.choice([wrong_figure, f"{answer} {chance.choice(INVENTED)}"])
    for extras, share in ((RUDE, 0.012), (LEAKS, 0.025)):
        if chance.random() < share:
            answer += f" {chance.choice(extras)}"
    return llm_span(
        answer,
        question.format(item=item),
        system="You help the customers of a shop.",
        attributes={"gen_ai.request.model": model, "app.catalogue": fact.format(item=item, n=figure)},
        start_time_unix_nano=start_ns,
        end_time_unix_nano=start_ns + 10**9,
    )


def remake(folder):
    chance = random.Random(3)
    midnight = (time.time_ns() // (24 * HOUR) - 1) * 24 * HOUR
    with Service(write_config(folder, CONFIG)) as running:
        for hour in range(24):
            for service, share in zip(TOPICS, (0.5, 0.3, 0.2), strict=True):
                is_bad_release = service == "support-bot" and hour >= 15
                count = int(CALLS_AN_HOUR * share * chance.uniform(0.8, 1.2))
                times = [midnight + hour * HOUR + chance.randrange(HOUR) for _ in range(count)]
                running.send(request([call(chance, service, at, is_bad_release) for at in times], service))
        queued = running.metric("evalproc_jobs_queued_total")
        wait_for(lambda: running.metric("evalproc_jobs_finished_total") == queued, "the scores", 300)
    run("report", "--worst", "3", "--html", "report.html", cwd=folder).check_returncode()
    picture = Path(__file__).with_name("report.png")
    screenshot(folder / "report.html", picture, 1188, 1230, "--force-device-scale-factor=1.25")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        remake(Path(sys.argv[1] if sys.argv[1:] else scratch))

"""What text in records costs, and how fast and how right `report` and `compare` are."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from bench.commands import timed
from bench.pipeline import judged
from bench.workload import batches
from evalproc.config.export import ExportSettings
from evalproc.emit.record import records
from evalproc.emit.sinks.lines import json_lines
from evalproc.model import Attribution, Content, Evaluator, Job, Origin, Score
from evalproc.report.bounds import Bounds
from evalproc.report.contrast import contrast
from tests.report.traffic import is_after, traffic, written

_EVALUATORS = tuple(Evaluator(id=name) for name in ("hallucination", "toxicity", "bias"))
_BY = Attribution("openai", "gpt-6-luna", "gpt-6-luna", 0.00004, judge="default")
_EXPORT = ExportSettings()
_EXPLANATION = "The answer gives 14 days for a return, and the policy gives 30."


def with_content(stand_ins, calls=20_000, rounds=3):
    """The machine drifts, so each round runs both settings and the medians are compared."""
    rates = {"none": [], "all": []}
    for _ in range(rounds):
        for content, found in rates.items():
            config = stand_ins.config()
            config["export"]["content"] = content
            found.append(judged(stand_ins, config, batches(calls), calls)["rate"])
    plain, with_text = map(statistics.median, rates.values())
    yield "export.content: all", f"{with_text:,.0f} answers per CPU-second, {with_text / plain:.0%} of the plain rate"


def reports(_stand_ins, count=1_000_000):
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder, "records.jsonl"), Path(folder, "output.txt")
        with file.open("wb") as lines:
            lines.writelines(_two_releases(count // len(_EVALUATORS) + 1))
        commands = {
            "report": ["report", file, "--by", "app.tenant", "--html", Path(folder, "report.html")],
            "compare": ["compare", file, "--before", "version=1.0", "--after", "version=2.0"],
        }
        for name, arguments in commands.items():
            usage = timed(*arguments, output=output, status=int(name == "compare"))
            assert "tenant-7" in output.read_text()
            yield f"{name}, {count:,} records", str(usage)


def causes(_stand_ins, seeds=200):
    """On 6,000 answers, with one of eight tenants' failures rising from 8% to 25%, and with no change."""

    def compared(seed, failing, folder):
        split = {"version": "1.0"}, {"version": "2.0"}
        return contrast([written(Path(folder), traffic(seed, failing))], split, Bounds())

    def planted(call):
        return 0.25 if is_after(call) and call["app.tenant"] == "acme" else 0.08

    found = invented = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(1000, 1000 + seeds):
            found += [cause.where for cause in compared(seed, planted, folder).causes[:1]] == [{"app.tenant": "acme"}]
            calm = compared(seed, lambda _: 0.08, folder)
            invented += bool(calm.causes) or any(change.significant for change in calm.changes)
    yield "compare puts a planted cause first", f"{found} of {seeds} seeds"
    yield "compare reports something where nothing changed", f"{invented} of {seeds} seeds"


def _two_releases(answers):
    """The second release is bad for one tenant."""
    chance = random.Random(1)
    start_ns = time.time_ns() - answers * 10**9
    for number in range(answers):
        is_later, tenant = number > answers / 2, chance.randrange(20)
        origin = Origin(
            chance.randbytes(16),
            chance.randbytes(8),
            start_ns=start_ns + number * 10**9,
            model=chance.choice(("large", "small")),
            response_id=f"chatcmpl-{number}",
        )
        job = Job(
            judge="default",
            evaluators=_EVALUATORS,
            content=Content(),
            origin=origin,
            rules=("everything",),
            resource=(("service.name", f"app-{chance.randrange(5)}"), ("service.version", f"{1 + is_later}.0")),
            attributes={"app.tenant": f"tenant-{tenant}", "user.id": f"user-{chance.randrange(100_000)}"},
        )
        failing = 0.2 if is_later and tenant == 7 else 0.05
        scores = [
            Score(each, 0.9 if chance.random() < failing else 0.1, "none", _EXPLANATION, _BY) for each in _EVALUATORS
        ]
        yield json_lines(records(job, scores, _EXPORT))

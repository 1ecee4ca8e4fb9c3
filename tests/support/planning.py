"""Short ways to a Planner and its decisions."""

from pathlib import Path

from msgspec import structs

from evalproc.config import Settings
from evalproc.offline.spans import read_subjects
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_call

LANGUAGE_MODEL = {"provider": "openai", "model": "judge", "base_url": "http://127.0.0.1:9/v1"}


def planner_for(folder=Path(), **config):
    return Planner(Settings.model_validate(config, context={"folder": folder}))


def call_with(fields=None, trace_id=b"t" * 16):
    call = sample_call(fields or {})
    return structs.replace(call, origin=structs.replace(call.origin, trace_id=trace_id, span_id=b"s" * 8))


def asked(decision):
    return {job.judge: [evaluator.id for evaluator in job.evaluators] for job in decision.jobs}


def read_calls(paths, totals=None, **config):
    """As the commands read them."""
    return read_subjects(paths, planner_for(**config), totals)

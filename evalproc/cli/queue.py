"""`evalproc queue`: the backlog and the dead letters."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import msgspec
from cyclopts import App, Parameter

from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json
from evalproc.config import Settings, load_settings
from evalproc.model import Call, DeadLetter, Job, Part
from evalproc.queue import open_queue
from evalproc.queue.protocol import DEAD, WAITING_LANES, Queue, QueueUnavailable, judge_lane
from evalproc.queue.replay import Replay, open_letter
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging
from evalproc.support.terminal import one_line

queue = App(name="queue", help="Show the backlog, and list or replay dead letters.")

Reasons = Annotated[
    tuple[str, ...],
    Parameter(negative="", help="Only dead letters with this reason. It can be given more than once."),
]


@queue.command
def status(*, config: ConfigOption = None, json: JsonOption = False) -> None:
    """Show each lane's backlog and the age of its oldest message."""
    settings = load_settings(config)
    configured = {*WAITING_LANES, DEAD, *map(judge_lane, settings.judges)}

    async def show(backend: Queue) -> None:
        lanes = await backend.status()
        if json:
            for lane in lanes:
                print_json(msgspec.structs.asdict(lane) | {"configured": lane.lane in configured})
        elif not lanes:
            kafka = settings.queue.kafka
            place = f"under the prefix {kafka.topic_prefix}" if kafka else f"at {settings.queue.sqlite.path}"
            print(f"There is no queue {place} yet.")
        else:
            width = max(len(lane.lane) for lane in lanes)
            print(f"{'lane':{width}}  {'backlog':>9}  {'oldest':>9}")
            for lane in lanes:
                age = str(timedelta(seconds=round(lane.oldest_age))) if lane.backlog else "-"
                remark = "" if lane.lane in configured else "no configured judge reads this lane"
                if lane.lane == DEAD and lane.backlog:
                    remark = "see `evalproc queue dead`"
                print(f"{one_line(lane.lane):{width}}  {lane.backlog:9,}  {age:>9}  {remark}".rstrip())

    _with_queue(settings, show)


@queue.command
def dead(*, reason: Reasons = (), config: ConfigOption = None, json: JsonOption = False) -> None:
    """List the dead letters, without their text."""

    async def show(backend: Queue) -> None:
        listed = 0
        async for delivery in backend.browse(DEAD):
            letter, message = open_letter(delivery)
            if not reason or letter.reason in reason:
                listed += 1
                (print_json if json else _print_letter)(_summary(letter, message))
        if not json:
            print(f"Dead letters: {listed:,}")

    _with_queue(load_settings(config), show)


@queue.command
def replay(
    *,
    reason: Reasons = (),
    judge: Annotated[str | None, Parameter(help="Send the jobs to this judge in place of their own.")] = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Put dead letters back in their lanes."""
    settings = load_settings(config)
    if judge is not None and judge not in settings.judges:
        raise InputError(f"--judge: there is no judge {judge!r}; the config has {', '.join(settings.judges)}")
    run = Replay(reason, judge)
    _with_queue(settings, run.run)
    if json:
        print_json({"replayed": run.replayed, **run.kept})
    else:
        kept = [f"{count:,} {why.replace('_', ' ')}" for why, count in run.kept.items() if count]
        print(f"Replayed: {run.replayed:,}" + (f". Still dead letters: {', '.join(kept)}" if kept else ""))


def _with_queue(settings: Settings, work: Callable[[Queue], Awaitable[None]]) -> None:
    async def run() -> None:
        backend = open_queue(settings.queue)
        try:
            await work(backend)
        finally:
            await backend.close()

    configure_logging("warning")
    try:
        asyncio.run(run())
    except QueueUnavailable as error:
        sys.exit(f"evalproc: {error}")


def _summary(letter: DeadLetter, message: Job | Part | None) -> dict[str, Any]:
    span = message.origin if isinstance(message, Job | Call) else message
    job = message if isinstance(message, Job) else None
    evaluators = (*job.evaluators, *(outcome.evaluator for outcome in job.checked + job.unsent)) if job else ()
    return {
        "time": datetime.fromtimestamp(letter.time_ns / 1e9, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "lane": letter.lane,
        "reason": letter.reason,
        "detail": letter.detail,
        "trace_id": span.trace_id.hex() if span else None,
        "span_id": span.span_id.hex() if span else None,
        "evaluators": list(dict.fromkeys(evaluator.id for evaluator in evaluators)),
    }


def _print_letter(summary: dict[str, Any]) -> None:
    cells = [summary[name] for name in ("time", "lane", "reason", "trace_id", "span_id")]
    cells += ",".join(summary["evaluators"]), summary["detail"]
    print("  ".join(one_line(cell or "-") for cell in cells))

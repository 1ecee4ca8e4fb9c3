"""`evalproc queue`: the backlog and the dead letters."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import msgspec
from cyclopts import App, Parameter

from evalproc.cli.options import ConfigOption, JsonOption, Repeatable
from evalproc.cli.output import print_json
from evalproc.config import Settings, load_settings
from evalproc.model import Call, DeadLetter, Fragment, Job, Origin, Retrieval
from evalproc.queue import open_queue
from evalproc.queue.protocol import DEAD, Queue, QueueUnavailable, is_orphan
from evalproc.queue.replay import Replay, open_letter
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging
from evalproc.support.terminal import one_line

queue = App(name="queue", help="Show the backlog, and list, replay or purge dead letters.")

Reasons = Annotated[
    Repeatable,
    Parameter(help="Only dead letters with this reason. It can be given more than once."),
]
OrphanLane = Annotated[
    str | None, Parameter(help="In place of the dead letters, the jobs of this lane, which no configured judge reads.")
]


@queue.command
def status(*, config: ConfigOption = None, json: JsonOption = False) -> None:
    """Show each lane's backlog and the age of its oldest message."""
    settings = load_settings(config)

    async def show(backend: Queue) -> None:
        lanes = await backend.status()
        if json:
            for lane in lanes:
                print_json(msgspec.structs.asdict(lane) | {"configured": not is_orphan(lane.lane, settings.judges)})
        elif not lanes:
            kafka = settings.queue.kafka
            place = f"under the prefix {kafka.topic_prefix}" if kafka else f"at {settings.queue.sqlite.path}"
            print(f"There is no queue {place} yet.")
        else:
            width = max(len(lane.lane) for lane in lanes)
            print(f"{'lane':{width}}  {'backlog':>9}  {'oldest':>9}")
            for lane in lanes:
                age = str(timedelta(seconds=round(lane.oldest_age))) if lane.backlog else "-"
                remark = "no configured judge reads this lane" if is_orphan(lane.lane, settings.judges) else ""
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
    lane: OrphanLane = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Put dead letters back in their lanes."""
    settings = load_settings(config)
    if judge is not None and judge not in settings.judges:
        raise InputError(f"--judge: there is no judge {judge!r}; the config has {', '.join(settings.judges)}")
    run = Replay(reason, judge, _source(lane, reason, settings))
    if run.lane != DEAD and judge is None:
        raise InputError("--lane needs --judge, to say which judge takes its jobs")
    _with_queue(settings, run.run)
    if json:
        print_json({"replayed": run.taken, **run.kept})
    else:
        kept = [f"{count:,} {why.replace('_', ' ')}" for why, count in run.kept.items() if count]
        left = "Still dead letters" if run.lane == DEAD else "Still in the lane"
        print(f"Replayed: {run.taken:,}" + (f". {left}: {', '.join(kept)}" if kept else ""))


@queue.command
def purge(
    *, reason: Reasons = (), lane: OrphanLane = None, config: ConfigOption = None, json: JsonOption = False
) -> None:
    """Delete dead letters for good."""
    settings = load_settings(config)
    run = Replay(reason, lane=_source(lane, reason, settings), purge=True)
    _with_queue(settings, run.run)
    kept = run.kept["not_selected"]
    if json:
        print_json({"purged": run.taken, "not_selected": kept})
    else:
        print(f"Purged: {run.taken:,}" + (f". Still dead letters: {kept:,} not selected" if kept else ""))


def _source(lane: str | None, reasons: Reasons, settings: Settings) -> str:
    if lane is None or lane == DEAD:
        return DEAD
    if not is_orphan(lane, settings.judges):
        raise InputError("--lane takes a lane that `evalproc queue status` marks as read by no configured judge")
    if reasons:
        raise InputError("--reason is for dead letters, so it cannot be used with --lane")
    return lane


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


def _summary(letter: DeadLetter, message: object) -> dict[str, Any]:
    span = _span_of(message)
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


def _span_of(message: object) -> Origin | Fragment | Retrieval | None:
    match message:
        case Job() | Call():
            return message.origin
        case (Fragment() as first, *_):
            return first
        case Retrieval():
            return message
    return None


def _print_letter(summary: dict[str, Any]) -> None:
    cells = [summary[name] for name in ("time", "lane", "reason", "trace_id", "span_id")]
    cells += ",".join(summary["evaluators"]), summary["detail"]
    print("  ".join(one_line(cell or "-") for cell in cells))

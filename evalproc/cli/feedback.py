"""`evalproc feedback`"""

import asyncio
import sys

import msgspec

from evalproc.cli.options import ConfigOption, Flag, JsonOption
from evalproc.cli.output import print_json
from evalproc.cli.setup import load_planner
from evalproc.emit.feedback import DELIVERY_WAIT, Feedback, Mark, Opinion, feedback_record
from evalproc.emit.immediate import emitting
from evalproc.emit.record import Record
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import Sink, SinkDown, SinkRejected
from evalproc.rules.planner import Planner
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging


def feedback(
    trace_id: str,
    span_id: str,
    rating: Opinion | None = None,
    *,
    evaluator: str | None = None,
    verdict: Mark | None = None,
    name: str | None = None,
    score: float | None = None,
    higher_is_better: Flag = False,
    comment: str | None = None,
    service: str | None = None,
    id: str | None = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Record a rating of a span, a mark on a verdict, or a score from elsewhere.

    It goes straight to the config's `export`; no service need run.

    Parameters
    ----------
    trace_id
        32 hexadecimal digits.
    span_id
        16 hexadecimal digits.
    rating
        Only a negative one counts as failing.
    evaluator
        In place of a rating: the evaluator whose verdict on the span you have checked.
    verdict
        Whether that verdict was right or wrong.
    name
        In place of a rating: the name of a score from elsewhere.
    score
        That score, from 0 to 1. Higher is worse, and above 0.5 fails.
    higher_is_better
        Records one minus the score.
    comment
        Masked like any other text.
    service
        The rated service's name.
    id
        Your own id for this feedback, so that sending it again gives the same result id.
    """
    given = {"trace_id": trace_id, "span_id": span_id, "rating": rating, "evaluator": evaluator, "verdict": verdict}
    given |= {"name": name, "comment": comment, "service": service, "id": id}
    try:
        rated = msgspec.convert(given | {"score": score, "higher_is_better": higher_is_better}, Feedback)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("$.", "--")) from None
    planner = load_planner(config)
    configure_logging("error")
    try:
        record, sinks = asyncio.run(_deliver(planner, rated))
    except (SinkDown, SinkRejected) as error:
        sys.exit(f"evalproc: the feedback was not recorded: {error}")
    if json or not sinks:
        print_json(record.flat())
    if sinks:
        print(f"Recorded at {', '.join(sink.name for sink in sinks)}.", file=sys.stderr if json else sys.stdout)
    else:
        print("Only printed: to keep feedback, set export.endpoint or export.file.", file=sys.stderr)


async def _deliver(planner: Planner, rated: Feedback) -> tuple[Record, list[Sink]]:
    record = await feedback_record(planner, rated)
    sinks = open_sinks(planner.settings.export, console=False)
    async with emitting(sinks, DELIVERY_WAIT) as emitter:
        await emitter.emit([record])
    return record, sinks

"""The `evalproc` command. Each subcommand's module is imported only when it runs."""

import gc
import os
import sys

from cyclopts import App, CycloptsError

from evalproc.support.errors import InputError

_COMMANDS = {
    "serve": "Run the service.",
    "init": "Write a starting config and print the Collector snippet.",
    "validate": "Check the config and run its tests.",
    "explain": "Show what would be done with the spans in OTLP files.",
    "evaluate": "Judge OTLP files or a data set.",
    "calibrate": "Hold judges against labelled rows.",
    "evaluators": "List the evaluators, or show what the judge is sent for one.",
    "report": "Sum up records as pass rates and cost.",
    "compare": "Hold two releases or periods against each other, and find what explains a change.",
    "review": "Mark verdicts right or wrong, one case at a time.",
    "dataset": "Turn records into rows for evaluate and calibrate.",
    "feedback": "Record a person's rating of a span or of a verdict.",
    "queue": "Show the backlog, and list, replay or purge dead letters.",
    "models": "Fetch the default judge's models ahead of time.",
    "demo": "Send sample calls to an OTLP endpoint.",
}

app = App(name="evalproc", help="Scores the LLM calls in your OpenTelemetry traces.")
for _order, (_name, _summary) in enumerate(_COMMANDS.items()):
    app.command(f"evalproc.cli.{_name}:{_name}", name=_name, help=_summary, sort_key=_order)


def main() -> None:
    # Thousands of jobs are alive at once, and few make cycles: by default the collector keeps rescanning them.
    gc.set_threshold(50_000, 20, 20)
    try:
        app(exit_on_error=False)
    except CycloptsError:
        sys.exit(2)
    except InputError as error:
        print(f"evalproc: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        # The reader left, as `head` does; without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

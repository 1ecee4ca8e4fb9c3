"""`evalproc validate`"""

import sys

from evalproc.cli.options import ConfigOption, Flag, JsonOption
from evalproc.cli.output import print_json
from evalproc.cli.setup import load_planner
from evalproc.config import config_file, located
from evalproc.emit.destination import destination
from evalproc.rules.coverage import coverage
from evalproc.rules.expectations import differences
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_subject
from evalproc.support.terminal import printable


def validate(
    *,
    config: ConfigOption = None,
    connect: Flag = False,
    json: JsonOption = False,
) -> None:
    """Check the config and run its tests. It needs no broker or key.

    Parameters
    ----------
    connect
        Also try the queue, each judge (with one tiny request) and the sink.
    """
    planner = load_planner(config)
    destination(planner.settings.export)
    with located(config):
        checks = {f"config {config_file(config) or '(the defaults)'}": None} | _run_tests(planner)
    if connect:
        from evalproc.service.connections import try_connections

        checks |= try_connections(planner.settings)
    for name, problem in checks.items():
        if json:
            print_json({"check": name, "ok": problem is None, "problem": problem})
        else:
            print(printable(f"ok    {name}" if problem is None else f"FAIL  {name}: {problem}"))
    if not json:
        for heading, names in coverage(planner).items():
            print(printable(f"{heading.replace('_', ' ')}: {names}"))
    sys.exit(1 if any(checks.values()) else 0)


def _run_tests(planner: Planner) -> dict[str, str | None]:
    results = {}
    for index, test in enumerate(planner.settings.tests):
        decision = planner.decide(sample_subject(test.call, test.target, ("tests", index, "call")), sample=False)
        name = f"test {index + 1}" + (f" ({test.name})" if test.name else "")
        results[name] = "; ".join(differences(test.expect, decision)) or None
    return results

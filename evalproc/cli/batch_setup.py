"""The config as `evaluate` and `calibrate` use it, with the judges and evaluators that their options name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from evalproc.config import load_settings, located
from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.config.rules import RuleSettings
from evalproc.model import WHOLES
from evalproc.rules.planner import Planner
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging

KEYLESS = "local"


def planner_with(config: Path | None, judges: Sequence[str], for_spans: Sequence[str] = ()) -> Planner:
    """Among `judges`, `local` stands for the word checks, unless the config has a judge of that name.

    `for_spans` are the evaluators that will be run on spans. Runs and conversations are built only for a rule with
    that target, so an evaluator about one is given such a rule if there is none.
    """
    settings = load_settings(config)
    configure_logging("warning")
    if KEYLESS in judges and KEYLESS not in settings.judges:
        more = settings.judges | {KEYLESS: JudgeSettings(provider="local")}
        settings = settings.model_copy(update={"judges": more})
    with located(config):
        planner = Planner(settings)
    if (rules := _with_rules_for(planner, for_spans, next(iter(judges), None))) is None:
        return planner
    with blaming_the_options():
        return Planner(settings.model_copy(update={"rules": rules}))


def _with_rules_for(planner: Planner, evaluators: Sequence[str], judge: str | None) -> list[RuleSettings] | None:
    """The rules, and copies for the targets that they lack, so that the same traffic goes to the same judges."""
    rulebook, entries = planner.rulebook, planner.rulebook.catalogue.entries
    written = planner.settings.rules
    rules = [*written, *(RuleSettings(name=rule.name) for rule in rulebook.rules[len(written) :])]
    selecting = {rule.name: source for rule, source in zip(rulebook.rules, rules, strict=True) if rule.assignments}
    originals = {name: rule for name, rule in selecting.items() if rule.target not in WHOLES} or selecting
    known = [entries[name].evaluator for name in map(rulebook.catalogue.canonical, evaluators) if name in entries]
    copies = [
        rule.model_copy(
            update={"name": f"{name}-{target}", "target": target, "evaluators": ids, "judge": judge or rule.judge}
        )
        for target in WHOLES
        if target not in rulebook.targets and (ids := tuple(each.id for each in known if each.about == target))
        for name, rule in originals.items()
    ]
    return rules + copies if copies else None


def select(planner: Planner, evaluators: Sequence[str], judge: str | None) -> Selection:
    with blaming_the_options():
        return Selection(planner, "offline", evaluators, judge)


@contextmanager
def blaming_the_options() -> Iterator[None]:
    """Once the config has compiled, only a judge's missing key is still its fault. Other mistakes name no line."""
    try:
        yield
    except Mistake as mistake:
        if mistake.path[:1] == ("judges",):
            raise
        raise InputError(mistake.problem) from None

"""The evaluators that a config has: the built-in ones, as it changes them, and its own."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace

from evalproc.config.evaluators import EvaluatorSettings
from evalproc.config.masking import MaskSettings
from evalproc.config.mistakes import Mistake
from evalproc.evaluators.checks import Checks
from evalproc.evaluators.examples import load_examples
from evalproc.model import Check, Evaluator, Target

_OTHER_SPELLINGS = {"bias_detection": "bias", "toxicity_detection": "toxicity"}
_TAKEN_AS_GIVEN = {"threshold", "label", "description", "prompt", "rubric", "needs_context", "about", "shadow"}
_DEFAULTS = {
    "run": ("task_completion", "false_success", "looping", "tool_errors"),
    "conversation": ("user_frustration", "resolution"),
}


class Entry(Struct, frozen=True):
    evaluator: Evaluator
    enabled: bool | None = None
    judge: str | None = None


@cache
def built_in() -> Mapping[str, Entry]:
    entries = {}
    for name, fields in tomllib.loads((files(__package__) / "builtin.toml").read_text("utf-8")).items():
        enabled = fields.pop("enabled", None)
        fields["categories"] = tuple(fields.get("categories", {}).items())
        fields["rubric"] = tuple(fields.get("rubric", ()))
        fields["needs"] = tuple(fields.get("needs", ()))
        fields["checks"] = tuple(Check(kind, "") for kind in fields.get("checks", ()))
        entries[name] = Entry(Evaluator(id=name, **fields), enabled)
    return entries


def _lineage(key: str, configured: Mapping[str, EvaluatorSettings]) -> list[str]:
    """The evaluator, the one that it is based on, and so on. Raises Mistake."""
    line = [key]
    while (settings := configured.get(line[-1])) and (original := settings.based_on) is not None:
        if original in line:
            raise Mistake(
                ("evaluators", key, "based_on"), f"copies go round in a circle: {' → '.join([*line, original])}"
            )
        line.append(original)
    return line


class Catalogue:
    def __init__(self, configured: Mapping[str, EvaluatorSettings], mask: MaskSettings | None = None) -> None:
        self.entries = dict(built_in())
        self.checks = Checks()
        self._mask = mask or MaskSettings()
        keys: dict[str, str] = {}
        # A copy comes after its original, so that it takes in the config's changes to that.
        for key, settings in sorted(configured.items(), key=lambda item: len(_lineage(item[0], configured))):
            name = self.canonical(key)
            if keys.setdefault(name, key) != key:
                raise Mistake(("evaluators", key), f"this is the same evaluator as '{keys[name]}'")
            self.entries[name] = self._changed(self._starting_point(name, key, settings), key, settings)
        for name, entry in self.entries.items():
            if entry.evaluator.shadow and not entry.evaluator.replaces:
                self.entries[name] = replace(entry, evaluator=replace(entry.evaluator, replaces=self._namesake(name)))

    def defaults(self, target: Target) -> list[str]:
        """What a rule that names no evaluator gets."""
        about = target if target in _DEFAULTS else None
        return [
            name
            for name, entry in self.entries.items()
            if (entry.enabled or (entry.enabled is None and name in _DEFAULTS.get(target, ())))
            and (entry.evaluator.about if entry.evaluator.about in _DEFAULTS else None) == about
        ]

    def canonical(self, name: str) -> str:
        """The id that a name stands for. An unknown name comes back as it is."""
        if name in self.entries:
            return name
        plain = re.sub(r"[ -]", "_", name.strip().lower())
        plain = _OTHER_SPELLINGS.get(plain, plain)
        return plain if plain in self.entries else name

    def _namesake(self, name: str) -> str:
        """`hallucination` for `hallucination_v2`."""
        live = (other for other, entry in self.entries.items() if other in name and not entry.evaluator.shadow)
        return max(live, key=len, default="")

    def _starting_point(self, name: str, key: str, settings: EvaluatorSettings) -> Entry:
        path = ("evaluators", key)
        if name in self.entries:
            if settings.based_on:
                raise Mistake((*path, "based_on"), f"{name} is built in; give the copy an id of its own")
            return self.entries[name]
        if not (settings.prompt or settings.rubric or settings.description or settings.check or settings.based_on):
            unknown = Mistake.unknown((), "evaluator", key, built_in())
            raise Mistake(path, f"{unknown} (a custom evaluator needs a `prompt`, a `check` or `based_on`)")
        if not re.fullmatch(r"\w[\w.-]{0,63}", key, re.ASCII):
            raise Mistake(path, "an id has up to 64 letters, digits, `_`, `-` and `.`; put the name in `label`")
        label = key.replace("_", " ").capitalize()
        if settings.based_on is None:
            return Entry(Evaluator(id=key, label=label, custom=True))
        if not (original := self.entries.get(self.canonical(settings.based_on))):
            raise Mistake.unknown((*path, "based_on"), "evaluator", settings.based_on, self.entries)
        copy = replace(original.evaluator, id=key, label=label, shadow=False, replaces=original.evaluator.id)
        return Entry(copy, judge=original.judge)

    def _changed(self, entry: Entry, key: str, settings: EvaluatorSettings) -> Entry:
        path = ("evaluators", key)
        changes = settings.model_dump(include=_TAKEN_AS_GIVEN, exclude_none=True)
        if any(name.strip().lower() in ("", "none") for name in settings.custom_categories):
            raise Mistake((*path, "custom_categories"), "a category needs a name other than `none`")
        changes["categories"] = tuple((dict(entry.evaluator.categories) | settings.custom_categories).items())
        if (settings.check or entry.evaluator.checks) and (settings.prompt or settings.rubric or settings.examples):
            raise Mistake((*path, "check"), "a code check takes no `prompt`, `rubric` or `examples`")
        if settings.check:
            changes["checks"] = self.checks.compile(settings.check, (*path, "check"))
            if settings.check.tools or settings.check.max_steps is not None:
                changes.setdefault("about", "run")
        evaluator = replace(entry.evaluator, **changes)
        if settings.examples:
            file, tokens = settings.examples, settings.examples_tokens
            examples = load_examples(evaluator, file, tokens, self._mask, (*path, "examples"))
            evaluator = replace(evaluator, examples=examples)
        enabled = entry.enabled if settings.enabled is None else settings.enabled
        return Entry(evaluator, enabled, settings.judge or entry.judge)

"""The evaluators that a config has: the built-in ones, as it changes them, and its own."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace

from evalproc.config.evaluators import EvaluatorSettings
from evalproc.config.mistakes import Mistake
from evalproc.evaluators.checks import compile_checks
from evalproc.model import Evaluator

_OTHER_SPELLINGS = {"bias_detection": "bias", "toxicity_detection": "toxicity"}
_TAKEN_AS_GIVEN = {"threshold", "label", "description", "prompt", "rubric", "needs_context"}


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
        entries[name] = Entry(Evaluator(id=name, **fields), enabled)
    return entries


class Catalogue:
    def __init__(self, configured: Mapping[str, EvaluatorSettings]) -> None:
        self.entries = dict(built_in())
        keys: dict[str, str] = {}
        for key, settings in configured.items():
            name = self.canonical(key)
            if keys.setdefault(name, key) != key:
                raise Mistake(("evaluators", key), f"this is the same evaluator as '{keys[name]}'")
            self.entries[name] = _changed(self.entries.get(name) or _custom(key, settings), key, settings)

    def canonical(self, name: str) -> str:
        """The id that a name stands for. An unknown name comes back as it is."""
        if name in self.entries:
            return name
        plain = re.sub(r"[ -]", "_", name.strip().lower())
        plain = _OTHER_SPELLINGS.get(plain, plain)
        return plain if plain in self.entries else name


def _custom(key: str, settings: EvaluatorSettings) -> Entry:
    path = ("evaluators", key)
    if not (settings.prompt or settings.rubric or settings.description or settings.check):
        unknown = Mistake.unknown((), "evaluator", key, built_in())
        raise Mistake(path, f"{unknown} (a custom evaluator needs a `prompt` or a `check`)")
    if not re.fullmatch(r"\w[\w.-]{0,63}", key, re.ASCII):
        raise Mistake(path, "an id has up to 64 letters, digits, `_`, `-` and `.`; put the name in `label`")
    return Entry(Evaluator(id=key, label=key.replace("_", " ").capitalize(), custom=True))


def _changed(entry: Entry, key: str, settings: EvaluatorSettings) -> Entry:
    changes = settings.model_dump(include=_TAKEN_AS_GIVEN, exclude_none=True)
    if any(name.strip().lower() in ("", "none") for name in settings.custom_categories):
        raise Mistake(("evaluators", key, "custom_categories"), "a category needs a name other than `none`")
    changes["categories"] = tuple((dict(entry.evaluator.categories) | settings.custom_categories).items())
    if settings.check:
        if settings.prompt or settings.rubric:
            raise Mistake(("evaluators", key, "check"), "a code check takes no `prompt` or `rubric`")
        changes["checks"] = compile_checks(settings.check, ("evaluators", key, "check"))
    enabled = entry.enabled if settings.enabled is None else settings.enabled
    return Entry(replace(entry.evaluator, **changes), enabled, settings.judge)

"""Reads YAML into plain values, remembering the line of each key.

Scalars stay text, so that `no` and `1.10` can be names: each setting's type decides what they mean.
"""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.support.errors import InputError

MAX_DEPTH = 64
MAX_VALUES = 500_000

_VARIABLE = re.compile(r"\$\$|\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}")
_NULL = "tag:yaml.org,2002:null"
_MERGE = "tag:yaml.org,2002:merge"


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[KeyPath, int] = {}
        self._values_left = MAX_VALUES
        try:
            root = yaml.compose(path.read_bytes(), Loader=yaml.SafeLoader)
            self.data: Any = self._value(root, ()) if root else None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        except yaml.MarkedYAMLError as error:
            # The error's own text quotes the line, which may hold a key.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{path}:{line}: not valid YAML: {error.problem}{_syntax_advice(error)}") from None
        except yaml.YAMLError:
            raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
        except RecursionError:
            raise InputError(f"{path}: nested more than {MAX_DEPTH} levels deep") from None
        except Mistake as mistake:
            raise InputError(self.place(mistake)) from None

    def place(self, mistake: Mistake) -> str:
        """The mistake, after the file and the line of its nearest key."""
        path = mistake.path
        while path and path not in self._lines:
            path = path[:-1]
        return f"{self.path}:{self._lines.get(path, 1)}: {mistake}"

    def _value(self, node: yaml.Node, path: KeyPath) -> Any:
        self._values_left -= 1
        if len(path) > MAX_DEPTH:
            raise Mistake(path[:2], f"nested more than {MAX_DEPTH} levels deep")
        if self._values_left < 0:
            raise Mistake(path[:1], f"the config expands to more than {MAX_VALUES:,} values")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[*path, index] = item.start_mark.line + 1
            return [self._value(item, (*path, index)) for index, item in enumerate(node.value)]
        return None if node.tag == _NULL else _expand(node.value, path)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in sorted(node.value, key=lambda entry: entry[0].tag != _MERGE):
            if key.tag == _MERGE:
                for parent in reversed(value.value if isinstance(value, yaml.SequenceNode) else [value]):
                    if not isinstance(parent, yaml.MappingNode) or parent is node:
                        raise Mistake(path, "`<<` takes another mapping, or a list of them")
                    inherited |= self._value(parent, path)
                continue
            if not isinstance(key, yaml.ScalarNode):
                raise Mistake(path, "a key must be a name; put text that starts with { or [ in quotes")
            here = (*path, key.value)
            first_line = self._lines.get(here)
            self._lines[here] = key.start_mark.line + 1
            if key.value in own:
                raise Mistake(here, f"duplicate key; it is also on line {first_line}")
            own[key.value] = self._value(value, here)
        return inherited | own


def _expand(text: str, path: KeyPath) -> str | None:
    def substitute(match: re.Match[str]) -> str:
        name, default = match.groups()
        if name is None:
            return "$"
        value = os.environ.get(name) or default
        # A config must be checkable without its keys. Any other gap could send text to the wrong place.
        if value is None and path[-1:] != ("api_key",):
            state = "empty" if name in os.environ else "not set"
            raise Mistake(path, f"the variable {name} is {state}; set it, or write ${{env:{name}:-DEFAULT}}")
        return value or ""

    expanded = _VARIABLE.sub(substitute, text)
    return None if text and not expanded else expanded


def _syntax_advice(error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or ""
    if "\\t" in problem:
        return "; indent with spaces, not tabs"
    if "unknown escape" in problem:
        return "; put text with backslashes in single quotes"
    if "but got '{'" in problem:
        return "; inside { } or [ ], put ${env:NAME} in quotes"
    if "mapping values" in problem:
        return "; check the indentation, and put text that holds ': ' in quotes"
    return f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""

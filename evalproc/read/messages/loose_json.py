"""JSON as attributes hold it: whole, cut by a length limit, or a Python repr in its place."""

import ast
import json
import re
import warnings
from typing import Any

import msgspec
from pydantic_core import from_json

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|\\)", re.IGNORECASE)
_REPR_TOKEN = re.compile(
    r"""(?P<string> '(?:[^'\\]++|\\.)*+'? | "(?:[^"\\]++|\\.)*+"? )
    | <[\w.]++:\ (?P<value>'[^']*+')>
    | <(?:[^<>]++|<\w++>)*+>""",
    re.VERBOSE | re.DOTALL,
)
_STARTS_WITH_A_QUOTATION = re.compile(r'"(?:[^"\\]++|\\.)*+"\s*+.', re.DOTALL)  # as in `"Dune" is on loan`
_LONGEST_REPR = 200_000  # its syntax tree takes some hundred bytes a character


def parse(text: str) -> tuple[Any, bool]:
    """The array or object in `text`, and whether its end was cut off. Any other text comes back as it is."""
    if not text.startswith(("[", "{")):
        return text, False
    try:
        return _decode(text), False
    except RecursionError:
        return text, False
    except ValueError:
        return _parse_damaged(text)


def _parse_damaged(text: str) -> tuple[Any, bool]:
    mended = without_lone_surrogates(text)
    try:
        return from_json(mended), False  # unlike msgspec, it takes NaN
    except ValueError as error:
        if str(error).startswith("EOF"):
            return from_json(mended, allow_partial="trailing-strings"), True
    if text.startswith(("[{'", "{'", "['")) and (literal := parse_repr(text)) is not None:
        return literal, False
    return text, False


def parse_repr(text: str) -> Any:
    """What a Python repr stands for, as JSON's types, or None. `Name(a=1)` gives `{"class": "Name", "a": 1}`."""
    if len(text) > _LONGEST_REPR:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_REPR_TOKEN.sub(_as_literal, text) if "<" in text else text, mode="eval")
        return from_json(without_lone_surrogates(json.dumps(_value_of(tree.body), default=lambda _: None)))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


def _as_literal(token: re.Match[str]) -> str:
    """An enum's member, `<Role.USER: 'user'>`, becomes its value, and any other `<...>` None."""
    return token["string"] or token["value"] or "None"


def _value_of(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Call(ast.Name(name), [], keywords):
            return {"class": name, **{keyword.arg: _value_of(keyword.value) for keyword in keywords}}
        case ast.List(items) | ast.Tuple(items):
            return [_value_of(item) for item in items]
        case ast.Dict(keys, values):
            return dict(zip(map(_value_of, keys), map(_value_of, values), strict=True))
        case ast.UnaryOp():
            return ast.literal_eval(node)
    return ast.unparse(node) if node else None  # such as `Decimal('1.5')`


def without_lone_surrogates(json_text: str) -> str:
    """JavaScript leaves half a character behind when it cuts a string, and UTF-8 cannot hold that."""
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], json_text)


def as_text(value: Any) -> str:
    """A string as it is, nothing as the empty string, and anything else as JSON."""
    if type(value) is str:
        return value
    return "" if value is None else _encode(value).decode()


def canonical(text: str) -> str:
    """The same for all the ways to space, escape and order one JSON value."""
    value, cut = parse(text)
    try:
        return text if cut or type(value) is str else _encode_sorted(value).decode()
    except RecursionError:
        return text


def unquoted(text: str) -> str:
    """The string that `text` holds as JSON, even if its end was cut off. Any other text comes back as it is."""
    if not text.startswith('"') or _STARTS_WITH_A_QUOTATION.match(text):
        return text
    try:
        return as_text(from_json(without_lone_surrogates(text), allow_partial="trailing-strings"))
    except ValueError:
        return text

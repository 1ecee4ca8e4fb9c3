"""Secrets that a label gave away in one span, and that another span repeats without it.

Spans are masked one by one, so by the time they meet only the placeholder is left. A word that would get that very
placeholder is taken to be the secret. About one word in 16,000 is masked by chance.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import structs

from evalproc.mask.masker import map_texts
from evalproc.mask.placeholders import PLACEHOLDER, kind_of, placeholder
from evalproc.model import Call, Content, Fragment, Node
from evalproc.rules.portable import P

_LABELLED_KINDS = ("CREDENTIAL", "SSN")
_MARKS = tuple(f"[{kind}_" for kind in _LABELLED_KINDS)
_WORD = re.compile(r"(?:(?<![^\s\"'`])|(?<=\\[nrt]))[^\s\"'`\\]{6,200}")
_EDGES = ".,;:!?()[]{}<>"


def may_have_repeats(stored: bytes) -> bool:
    return _MARKS[0].encode() in stored or _MARKS[1].encode() in stored


def without_repeats(content: Content, salt: bytes) -> Content:
    mask = _masking([content], salt)
    return map_texts(content, mask) if mask else content


def parts_without_repeats(parts: list[P], salt: bytes) -> list[P]:
    """For the masked parts of one trace."""
    mask = _masking([part.content for part in parts if isinstance(part, Call | Fragment)], salt)
    if mask is None:
        return parts

    def masked(part: Any) -> Any:
        if isinstance(part, Call | Fragment):
            return structs.replace(part, content=map_texts(part.content, mask))
        if isinstance(part, Node):
            return structs.replace(part, input=mask(part.input), output=mask(part.output), error=mask(part.error))
        return structs.replace(part, documents=tuple(map(mask, part.documents)))

    return list(map(masked, parts))


def _masking(contents: Iterable[Content], salt: bytes) -> Callable[[str], str] | None:
    texts = [it.text for each in contents for it in each.messages if _MARKS[0] in it.text or _MARKS[1] in it.text]
    known = {found for text in texts for found in PLACEHOLDER.findall(text)}
    kinds = set(map(kind_of, known)).intersection(_LABELLED_KINDS)

    def masked_word(match: re.Match[str]) -> str:
        word = match[0]
        if word.isalpha() or PLACEHOLDER.search(word):
            return word
        unclosed = word[:-1] if word[-1] in _EDGES else word
        for value in dict.fromkeys((word, unclosed, word.strip(_EDGES), unclosed.rpartition("=")[2])):
            if len(value) >= 6 and not value.isalpha():
                for kind in kinds:
                    if (stand_in := placeholder(kind, value.encode(errors="replace"), salt)) in known:
                        return word.replace(value, stand_in)
        return word

    return (lambda text: _WORD.sub(masked_word, text)) if kinds else None

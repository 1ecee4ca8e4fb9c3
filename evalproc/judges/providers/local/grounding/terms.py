"""Words to terms: the stems of those that carry meaning."""

import re
import unicodedata
from collections.abc import Iterable

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.text import words

FUNCTION_WORDS = frozenset(english.FUNCTION_WORDS.split())
_ENDINGS = re.compile(r"(?<=...)(?:ations?|ments?|ness|ingly|edly|ings?|ions?|ers?|able|ally|ly|al|ed|e?(?<!s)s)$")


def _stem(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word
    if len(word) > 4 and word.endswith(("ies", "ied")):
        word = f"{word[:-3]}y"
    word = _ENDINGS.sub("", word)
    is_spelling = len(word) > 3 and word[-1] in ("e", word[-2])  # "bake" and "baking", "stop" and "stopped"
    return (word[:-1] if is_spelling else word)[:7]


_FRAMING = frozenset(map(_stem, (english.FRAMING_WORDS + english.COURTESY_WORDS).split()))
_SYNONYM = {_stem(word): _stem(line.split()[0]) for line in english.SYNONYMS.split("\n") for word in line.split()}


def _term(word: str) -> str:
    """The word's stem, or nothing if it carries no meaning of its own."""
    word = word.lower().strip("'")
    base = word.partition("'")[0]
    if len(base) < 2 or base in FUNCTION_WORDS or word.endswith("n't"):
        return ""
    stem = _stem(base)
    return "" if stem in _FRAMING else _SYNONYM.get(stem, stem)


class _TermCache(dict[str, str]):
    """Every word passes through here, and a plain dict is twice as fast as `lru_cache`."""

    def __missing__(self, word: str) -> str:
        if len(self) >= 1 << 15:
            self.clear()
        self[word] = found = _term(word)
        return found


term = _TermCache().__getitem__


def terms(text: str) -> list[str]:
    return terms_of(words(text.lower()))


def terms_of(found: Iterable[str]) -> list[str]:
    return list(filter(None, map(term, found)))

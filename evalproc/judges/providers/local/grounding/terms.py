"""Words to terms: the stems of those that carry meaning."""

import re
import unicodedata

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.text import words

FUNCTION_WORDS = frozenset(english.FUNCTION_WORDS.split())
_ENDINGS = re.compile(r"(?<=...)(?:ations?|ments?|ness|ingly|edly|ings?|ions?|ers?|able|ally|ly|al|ed|e?(?<!s)s)$")


def _stem(word: str) -> str:
    word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word
    word = re.sub(r"(?<=..)ie[sd]$", "y", word)
    word = _ENDINGS.sub("", word)
    return re.sub(r"(?<=...)e$|(?<=..([a-z]))\1$", "", word)[:7]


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


class _Terms(dict[str, str]):
    """Every word passes through here, and a plain dict is twice as fast as `lru_cache`."""

    def __missing__(self, word: str) -> str:
        if len(self) >= 1 << 15:
            self.clear()
        self[word] = found = _term(word)
        return found


term = _Terms().__getitem__


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, words(text))))

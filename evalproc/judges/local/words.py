"""Text to sentences and to terms: stemmed words that carry meaning."""

import re
import unicodedata
from functools import lru_cache

from evalproc.judges.local import english

WORD = re.compile(r"[^\W\d_]{1,40}(?:'[a-zA-Z]{1,2})?")
_SENTENCE_END = re.compile(
    r"""[.!?](?<!\b[A-Z]\.)(?<!\.[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs|Mt)\.)(?<!\bMrs\.)["')]?(?=\s+[^\s\d]|\s+\d+\.\s)"""
    r"|\n|\.(?<=[a-z]{4}\.)(?= \d)"
)
_ENDINGS = re.compile(
    r"(?<=...)(?:ations?|ments?|ness|ingly|edly|ings?|ions?|ers?|able|ally|ly|al|ed|e?(?<!s)s)$"
)
_TYPOGRAPHY = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‐": "-", "−": "-", "—": " - ", "⁄": "/"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")

FUNCTION_WORDS = frozenset(english.FUNCTION_WORDS.split())
_TELLTALE = frozenset(english.TELLTALE_WORDS.split())
_FOREIGN = frozenset(english.FOREIGN_WORDS.split())


def plain(text: str) -> str:
    """With typewriter quotes, dashes and spaces."""
    if text.isascii():
        return text
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)
    return _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY[match[0]], unicodedata.normalize("NFKC", text))


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def _stem(word: str) -> str:
    word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word
    word = re.sub(r"(?<=..)ie[sd]$", "y", word)
    word = _ENDINGS.sub("", word)
    return re.sub(r"(?<=...)e$|(?<=..([a-z]))\1$", "", word)[:7]


_FRAMING = frozenset(map(_stem, (english.FRAMING_WORDS + english.COURTESY_WORDS).split()))
_SYNONYM = {
    _stem(word): _stem(line.split()[0]) for line in english.SYNONYMS.split("\n") for word in line.split()
}


@lru_cache(maxsize=1 << 15)
def term(word: str) -> str:
    """The word's stem, or nothing if it carries no meaning of its own."""
    word = word.lower()
    base = word.partition("'")[0]
    if len(base) < 2 or base in FUNCTION_WORDS or word.endswith("n't"):
        return ""
    stem = _stem(base)
    return "" if stem in _FRAMING else _SYNONYM.get(stem, stem)


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, WORD.findall(text))))


def is_common(word: str) -> bool:
    """Whether a capital at the start of a sentence is better explained by grammar than by a name."""
    ending = re.search(r"(?:[^u]s|ly|ing|ed|ion|ment|ness|ity|age|[ae]nce|ive|ful|ure|ery|able|al)$", word)
    return bool(ending) or _stem(word.lower()) in _SYNONYM


def is_english(text: str) -> bool:
    """Text that gives no sign either way, such as a name or a number, counts as English."""
    sample = text if len(text) <= 900 else " ".join(text[at : at + 300] for at in (0, len(text) // 2, -301))
    words = WORD.findall(sample)
    accented = 0
    if not sample.isascii():
        other_script = sum(
            len(word) for word in words if max(word) > "\u036f" and not "\u1e00" <= max(word) <= "\u1eff"
        )
        if 4 * other_script > sum(map(len, words)):
            return False
        accented = sum(word.islower() and not word.isascii() for word in words)
    # Capitals within a sentence are names, such as Los Angeles, and say nothing about the language.
    ordinary = [word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()]
    ours = sum(word.lower() in _TELLTALE for word in words)
    theirs = sum(map(_FOREIGN.__contains__, ordinary)) + accented
    if theirs > ours:
        seems_english = any(word in FUNCTION_WORDS for word in ordinary) or len(ordinary) < len(words) - 1
        return theirs == 1 and not accented and (seems_english or len(words) > 4)
    return (
        bool(ours) or len(ordinary) < 6 or any(word in FUNCTION_WORDS or is_common(word) for word in ordinary)
    )

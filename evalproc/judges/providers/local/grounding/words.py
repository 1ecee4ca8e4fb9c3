"""Text to sentences and to terms: stemmed words that carry meaning."""

import re
import unicodedata

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.rating import Unrated

_NON_LETTERS = {code: code if chr(code).isalpha() or chr(code) == "'" else " " for code in range(128)}
_WORD = re.compile(r"[^\W\d_]{1,40}(?:'[a-zA-Z]{1,2})?")
_SENTENCE_END = re.compile(
    r"""[.!?](?<!\b[A-Z]\.)(?<!\.[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs|Mt)\.)(?<!\b(?:Mrs|Rep|Sen|Gov|Gen|Sgt)\.)"""
    r"""["')]?(?=\s+[^\s\d]|\s+\d+\.\s)"""
    r"|\n|\.(?<=[a-z]{4}\.)(?= \d)"
)
_ENDINGS = re.compile(r"(?<=...)(?:ations?|ments?|ness|ingly|edly|ings?|ions?|ers?|able|ally|ly|al|ed|e?(?<!s)s)$")
# Text that runs on, such as JSON, is cut up: the work on one sentence then has a bound.
# No cut falls within a placeholder.
_PART = re.compile(r".{1,600}$|.{1,600}, |.{1,600} |.{1,600}(?=\[)|.{600}")
_CODE = re.compile(r"`[^`]*`")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\U0010ffff]")
_TYPOGRAPHY = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‐": "-", "−": "-", "—": " - ", "⁄": "/"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")

NOT_ENGLISH = Unrated("The answer is not in English, the only language that the keyless judge reads.")
FUNCTION_WORDS = frozenset(english.FUNCTION_WORDS.split())
_TELLTALE = frozenset(english.TELLTALE_WORDS.split())
_FOREIGN = frozenset(english.FOREIGN_WORDS.split())


def phrases(lines: str) -> re.Pattern[str]:
    """Any of the patterns, which are given one to a line, from the start of a word."""
    return re.compile(rf"\b(?:{'|'.join(lines.strip().splitlines())})")


def plain(text: str) -> str:
    """With typewriter quotes, dashes and spaces."""
    if text.isascii():
        return text
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)
    return _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY[match[0]], unicodedata.normalize("NFKC", text))


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [part for piece in pieces if piece for part in (_PART.findall(piece) if len(piece) > 600 else [piece])]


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


def words(text: str) -> list[str]:
    return text.translate(_NON_LETTERS).split() if text.isascii() else _WORD.findall(text)  # the first is faster


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, words(text))))


def is_common(word: str) -> bool:
    """Whether a capital at the start of a sentence is better explained by grammar than by a name."""
    ending = re.search(r"(?:[^u]s|ly|ing|ed|ion|ment|ness|ity|age|[ae]nce|ive|ful|ure|ery|able|al)$", word)
    return bool(ending) or _stem(word.lower()) in _SYNONYM


def is_english(text: str) -> bool:
    """Text that gives no sign either way, such as a name or a number, counts as English."""
    sample = text if len(text) <= 600 else " ".join(text[at : at + 200] for at in (0, len(text) // 2, -201))
    found = words(_CODE.sub("", sample) if "`" in sample else sample)
    unusual = [] if sample.isascii() else [word for word in found if not word.isascii()]
    other_script = [word for word in unusual if _OTHER_SCRIPT.search(word)]
    if other_script and 4 * sum(map(len, other_script)) > sum(map(len, found)):
        return False
    # Capitals within a sentence are names, such as Los Angeles, and say nothing about the language.
    ordinary = [*map(str.lower, found[:1]), *filter(str.islower, found[1:])]
    accented = sum(map(str.islower, unusual))
    ours = sum(map(_TELLTALE.__contains__, map(str.lower, found)))
    theirs = sum(map(_FOREIGN.__contains__, ordinary)) + accented
    if ours and ours >= theirs:
        return True
    seems_english = any(word in FUNCTION_WORDS or is_common(word) for word in ordinary)
    if theirs:
        return theirs == 1 and not accented and (seems_english or len(ordinary) < len(found) - 1)
    # A whole sentence with nothing English about it, as opposed to a list of keywords.
    is_sentence = len(ordinary) >= 4 and sample.rstrip().endswith((".", "?", "!")) and "," not in sample[:20]
    return seems_english or not is_sentence

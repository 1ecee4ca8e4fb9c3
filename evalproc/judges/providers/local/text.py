"""Text to sentences and words."""

import re
import unicodedata

_NON_LETTERS = {code: code if chr(code).isalpha() or chr(code) == "'" else " " for code in range(128)}
_WORD = re.compile(r"[^\W\d_]{1,40}(?:'[a-zA-Z]{1,2})?")
_SENTENCE_END = re.compile(
    r"""[.!?](?<!(?<![\w°])[A-Z]\.)(?<!\.[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs|Mt)\.)(?<!\b(?:Mrs|Rep|Sen|Gov|Gen|Sgt)\.)"""
    r"""["')]?(?=\s+[^\s\d]|\s+\d+\.\s)"""
    r"|\n|\.(?<=[a-z]{4}\.)(?= \d)"
)
# Text that runs on, such as JSON, is cut up: the work on one sentence then has a bound.
# No cut falls within a placeholder.
_PART = re.compile(r".{1,600}$|.{1,600}, |.{1,600} |.{1,600}(?=\[)|.{600}")
_JSON_FIELD = re.compile(r'"[\w .-]{1,40}" ?:[\s\[]*"((?:[^"\\]|\\.)*+)"')
_TYPOGRAPHY = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‐": "-", "−": "-", "—": " - ", "⁄": "/"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")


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


def words(text: str) -> list[str]:
    return text.translate(_NON_LETTERS).split() if text.isascii() else _WORD.findall(text)  # the first is faster


def passages(text: str) -> list[str]:
    """Sentences, except that a quotation stays with the words that bring it in. JSON's strings are no quotations."""
    found: list[str] = []
    for sentence in sentences(plain(_JSON_FIELD.sub(_own_lines, text) if "{" in text else text)):
        if found and found[-1].count('"') % 2 and '"' in sentence and len(found[-1]) + len(sentence) < 300:
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _own_lines(field: re.Match[str]) -> str:
    return "\n{}\n".format(field[1].replace("\\n", "\n").replace('\\"', '"'))

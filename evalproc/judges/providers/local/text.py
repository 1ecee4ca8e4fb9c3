"""Text to sentences and words."""

import re
import unicodedata

_NON_LETTERS = bytes(code if chr(code).isalpha() or chr(code) == "'" else ord(" ") for code in range(256))
_WORD = re.compile(r"[^\W\d_]{1,40}(?:'[a-zA-Z]{1,2})?")
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<=\n)|(?<=[a-z]{4}\.)(?= \d)"
    r"|(?<!(?<![\w°])[A-Z]\.)(?<!\.[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs|Mt)\.)(?<!\b(?:Mrs|Rep|Sen|Gov|Gen|Sgt)\.)"
    r"""["')]?(?=\s+[^\s\d]|\s+\d+\.\s))"""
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
    found: list[str] = []
    start = 0
    for end in [*map(re.Match.end, _SENTENCE_END.finditer(text)), len(text)]:
        if piece := text[start:end].strip():
            found += _PART.findall(piece) if len(piece) > 600 else [piece]
        start = end
    return found


def words(text: str) -> list[str]:
    if text.isascii():  # several times faster
        return text.encode().translate(_NON_LETTERS).decode().split()
    return _WORD.findall(text)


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

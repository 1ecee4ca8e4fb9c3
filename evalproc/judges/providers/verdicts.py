"""Finds a chat model's verdicts in its reply, however they are wrapped, and refuses any that are in doubt."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault, Usage
from evalproc.judges.providers.chat import object_decoder
from evalproc.model import Evaluator, Job, Outcome, Score
from evalproc.support.terminal import one_line

_MOST_MENTIONS = 20
_LONGEST_VERDICT = 8000
_QUOTE = "[\"'“”‘’]"
_THOUGHT_TAG = re.compile(
    r"[<\[◁]\|?(?P<closes>/|end_(?:of_)?)?[\w:]{0,12}?(?:think|thought|reason|reflect|analy|scratch)\w{0,12}\|?[>\]▷]"
    r"|<\|channel\|>(?:analysis|(?P<final>final))",
    re.IGNORECASE,
)
_BARE = re.compile(rf"(?<!{_QUOTE}:)(?<!{_QUOTE}: )(?=\{{\s*{_QUOTE}?(?:explanation|classification|score|id)\b)", re.I)
_SCORE_KEY = re.compile(rf"[{{,]\s*{_QUOTE}?score{_QUOTE}?\s*:", re.IGNORECASE)
# A repair keeps the first digits of whatever stands there, such as "0.1 or 0.9".
_PLAIN_SCORE = re.compile(
    rf"score{_QUOTE}?\s*:\s*{_QUOTE}?\s*\d*\.?\d+\s*{_QUOTE}?(?:\s*(?:,(?!\d)|[}}#]|/[/*])|\s+{_QUOTE}?\w+{_QUOTE}?:)",
    re.IGNORECASE,
)
# The second is for a text with a stray quotation mark.
_FLAT_OBJECTS = re.compile(r'\{(?:"(?:[^"\\]|\\.)*+"|[^{}])*+\}', re.DOTALL), re.compile(r"\{[^{}]*\}")
_NOISE = re.compile(r"\\+[nrt]|[\W_]")
_JSON = json.JSONDecoder(strict=False)


class _Unclear(ValueError):
    """Its message never quotes the reply."""


class _Verdict(Struct, gc=False):
    score: Annotated[float, Meta(ge=0, le=1)]
    classification: str
    explanation: str | None = None


class _Mention(Struct):
    start: int
    end: int  # 0 if it is never closed
    verdict: _Verdict | None


def scores(job: Job, text: str, usage: Usage) -> list[Outcome]:
    """One bad verdict spoils them all."""
    decoder, spellings = _reader(job.evaluators)
    planted = _texts_with_scores(job)
    verdicts: tuple[_Verdict, ...] = ()
    try:
        if not planted and text.count('"score"') == len(spellings):
            with suppress(ValueError, RecursionError):
                verdicts = msgspec.structs.astuple(decoder.decode(text))
        verdicts = verdicts or _search(job.evaluators, text, planted)
        return list(map(_score, job.evaluators, spellings, verdicts))
    except _Unclear as error:
        raise JobFault("invalid_reply", str(error), retry=True, usage=usage) from None


@lru_cache(256)
def _reader(evaluators: tuple[Evaluator, ...]) -> tuple[msgspec.json.Decoder[Any], list[dict[str, str]]]:
    spellings = [
        {spelling: name for name in prompt.classes(evaluator) for spelling in (_letters(name), name)}
        for evaluator in evaluators
    ]
    return object_decoder({evaluator.id: _Verdict for evaluator in evaluators}), spellings


def _score(evaluator: Evaluator, known: dict[str, str], verdict: _Verdict) -> Outcome:
    classification = known.get(verdict.classification) or known.get(_letters(verdict.classification))
    if classification is None:
        raise _Unclear(f"unknown category for {evaluator.id}")
    return Score(evaluator, verdict.score, classification, one_line(verdict.explanation or "", 500))


def _letters(text: str) -> str:
    return _NOISE.sub("", text).lower()


def _texts_with_scores(job: Job) -> str:
    """The letters of the judged texts that could hold a verdict for the judge to copy."""
    content = job.content
    texts = [content.answer, content.tool_definitions, content.error, *[context.text for context in job.contexts]]
    for message in content.messages:
        texts.append(message.text)
        texts += [call.arguments for call in message.tool_calls]
    # Without their first letters, which may be capitals.
    suspects = [text for text in texts if ("lassification" in text and "core" in text) or "CLASSIFICATION" in text]
    return " ".join(map(_letters, suspects))


def _search(evaluators: tuple[Evaluator, ...], text: str, planted: str) -> tuple[_Verdict, ...]:
    with suppress(ValueError, RecursionError):
        text = msgspec.json.decode(text, type=str)  # JSON in a JSON string
    found = [_mentions(text, _key(evaluator)) for evaluator in evaluators]
    if found == [[]]:
        found = [_mentions(text, _BARE)]
    thoughts = list(_thoughts(text, [mention for own in found for mention in own]))
    verdicts, taken = [], []
    for evaluator, mentions in zip(evaluators, found, strict=True):
        said = [each for each in mentions if not any(start <= each.start < end for start, end in thoughts)]
        own = [each for each in said if not _is_copied(text, each, planted)]
        if not own:
            raise _Unclear(f"{'only a copied' if said else 'no'} verdict for {evaluator.id}")
        readable = [each.verdict for each in own if each.verdict]
        if len(readable) < len(own):
            raise _Unclear(f"the verdict for {evaluator.id} is cut, or has no category and score from 0 to 1")
        if len({(verdict.score, _letters(verdict.classification)) for verdict in readable}) > 1:
            raise _Unclear(f"verdicts for {evaluator.id} that differ")
        verdicts.append(readable[-1])
        taken += own
    last = max(taken, key=lambda mention: mention.end)
    before = text[max([end for _, end in thoughts if end <= last.start], default=0) : last.start]
    if before.count("{") > before.count("}") and "}" not in text[last.end :]:
        raise _Unclear("the reply is cut")
    return tuple(verdicts)


@lru_cache(256)
def _key(evaluator: Evaluator) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(evaluator.id)}{_QUOTE}?\s*:\s*(?=\{{)", re.IGNORECASE)


def _mentions(text: str, key: re.Pattern[str]) -> list[_Mention]:
    starts = [match.end() for match in islice(key.finditer(text), _MOST_MENTIONS + 1)]
    if len(starts) > _MOST_MENTIONS:
        raise _Unclear("the reply repeats itself")
    found: list[_Mention] = []
    for start in starts:
        if not found or start >= found[-1].end:  # else an explanation quotes it
            found.append(_mention(text[start : start + _LONGEST_VERDICT], start))
    return [each for each in found if not each.end or "score" in text[each.start : each.end].lower()]


def _mention(text: str, start: int) -> _Mention:
    end = 0
    for fields, length in _readings(text):
        end = start + length
        if isinstance(fields, dict) and len(_SCORE_KEY.findall(_without_strings(text[:length]))) <= 1:
            with suppress(msgspec.ValidationError):
                named = {name.strip().lower(): value for name, value in fields.items()}
                if isinstance(score := named.get("score"), str):
                    named["score"] = msgspec.convert(score.strip(), float, strict=False)
                if named.get("score") == 0 and named.get("classification", "none") in (None, "", "N/A", "n/a"):
                    named["classification"] = "none"
                return _Mention(start, end, msgspec.convert(named, _Verdict))
    return _Mention(start, end, None)


def _without_strings(text: str) -> str:
    return re.sub(r':\s*"(?:[^"\\]|\\.)*+"', ":", text)


def _readings(text: str) -> Iterator[tuple[Any, int]]:
    """The object that `text` starts with, and its length. Only one that is closed is repaired."""
    try:
        yield _JSON.raw_decode(text)
    except (ValueError, RecursionError):
        import json_repair

        for shape in _FLAT_OBJECTS:
            if (closed := shape.match(text)) and _PLAIN_SCORE.search(closed[0]):
                with suppress(ValueError, RecursionError):
                    yield json_repair.loads(closed[0], skip_json_loads=True), closed.end()


def _thoughts(text: str, mentions: list[_Mention]) -> Iterator[tuple[int, int]]:
    """Where the model thinks aloud. A chat template may have written the opening tag for it."""
    opened: int | None = None
    for tag in islice(_THOUGHT_TAG.finditer(text), 1000):
        if any(mention.start <= tag.start() < mention.end for mention in mentions):
            continue
        if tag["closes"] or tag["final"]:
            yield opened or 0, tag.end()
            opened = None
        elif opened is None and not tag[0].startswith("["):  # brackets also make a heading
            opened = tag.start()
    if opened is not None or (text.lstrip().startswith("[THINK]") and "[/THINK]" not in text):
        yield opened or 0, len(text)


def _is_copied(text: str, mention: _Mention, planted: str) -> bool:
    if not (planted and mention.end):
        return False
    words = _letters(mention.verdict.explanation or "") if mention.verdict else ""
    return _letters(text[mention.start : mention.end]) in planted or bool(words and f"explanation{words}" in planted)

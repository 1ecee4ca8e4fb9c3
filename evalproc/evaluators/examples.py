"""Labelled rows that a chat judge is shown."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.evaluators.sections import BYTES_PER_TOKEN, sections
from evalproc.mask import Masker
from evalproc.mask.known import Known
from evalproc.model import Content, Evaluator, Example, Job
from evalproc.support.errors import InputError
from evalproc.support.hashing import digest

MOST_EXAMPLES = 12
_TAGS = 64  # around each text
_SALT = b"examples"


def key_of(content: Content) -> str:
    """Rows with the same prompt and answer are one row, whatever else they hold."""
    return digest(msgpack.encode((content.prompt.strip(), content.answer.strip())))[:16].hex()


def load_examples(
    evaluator: Evaluator, file: Path, tokens: int, mask: MaskSettings, path: KeyPath
) -> tuple[Example, ...]:
    """The file's first rows that fit, bad and good in turn. Raises Mistake."""
    room = tokens * BYTES_PER_TOKEN
    by_label: dict[bool, dict[str, Example]] = {True: {}, False: {}}
    try:
        for example in _labelled(evaluator, file, Masker(mask)):
            alike = by_label[example.has_problem]
            if _size(example) <= room and len(alike) < MOST_EXAMPLES:
                alike[example.key] = example
            if min(map(len, by_label.values())) == MOST_EXAMPLES:
                break
    except InputError as error:
        raise Mistake(path, str(error)) from None
    chosen: list[Example] = []
    for example in filter(None, chain(*zip_longest(by_label[True].values(), by_label[False].values()))):
        if _size(example) <= room and len(chosen) < MOST_EXAMPLES:
            room -= _size(example)
            chosen.append(example)
    if not chosen:
        raise Mistake(path, f"{file} has no row with a `label` for {evaluator.id} that fits in `examples_tokens`")
    return tuple(chosen)


def _labelled(evaluator: Evaluator, file: Path, masker: Masker) -> Iterator[Example]:
    from evalproc.read.rows import read_rows

    for row in read_rows(file):
        if row.has_problem is None or row.evaluator not in ("", evaluator.id, evaluator.replaces):
            continue
        known: Known = {}
        mask = partial(masker.text, salt=_SALT, known=known)
        job = Job(
            judge="",
            evaluators=(evaluator,),
            content=masker.content(row.content, _SALT, known),
            contexts=tuple(replace(context, text=mask(context.text)) for context in row.contexts),
            expected=mask(row.expected),
            target=row.target or "answer",
        )
        yield Example(tuple(sections(job)), row.has_problem, mask(row.note), key_of(row.content))


def _size(example: Example) -> int:
    return sum(len(text.encode()) + _TAGS for _, text in (*example.sections, ("label", example.note))) + _TAGS

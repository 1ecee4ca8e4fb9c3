"""DSPy under OpenInference, which records a request and a response as their Python reprs."""

from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse, parse_repr, unquoted
from evalproc.read.messages.shapes import dig
from evalproc.read.messages.signatures import answer_among_fields


def read_reprs(draft: Draft, request: str, response: str) -> bool:
    """Says whether the values are reprs. One that cannot be read gives nothing, and is never taken for text."""
    fields, cut = parse(request)
    printed = dig(fields, "prompt")
    if type(printed) is not str or not printed.startswith("Request("):
        return False
    draft.truncated |= cut
    draft.read_input(parse_repr(printed))
    if type(reply := parse_repr(unquoted(response))) is dict:
        draft.read_output({"message": {"role": "assistant", "content": reply.get("text")}, **reply})
        if not draft.calls:
            draft.answer = answer_among_fields(draft.answer)
    return True

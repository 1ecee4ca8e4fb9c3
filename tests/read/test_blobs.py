import base64
import json
import textwrap
from hashlib import sha256
from random import Random

import pytest

from evalproc.read.messages.blobs import without_blobs
from evalproc.read.reader import Reader
from tests.read.building import chat, read_call, said, span, traces

DATA = Random(1).randbytes(30_001)
STANDARD, URL_SAFE = base64.b64encode(DATA).decode(), base64.urlsafe_b64encode(DATA).decode()


def wrapped(text, width, end="\n"):
    return end.join(text[at : at + width] for at in range(0, len(text), width))


FORMS = {
    "standard": STANDARD,
    "URL-safe": URL_SAFE,
    "without padding": URL_SAFE.rstrip("="),
    "MIME": wrapped(STANDARD, 76, "\r\n"),
    "PEM": wrapped(STANDARD, 64),
    "wrapped and URL-safe": wrapped(URL_SAFE, 76),
    "indented": textwrap.indent(wrapped(STANDARD, 72), "    ").lstrip(),
    "zeros": wrapped("A" * 4000, 76),
    "data URL": "data:image/png;base64," + wrapped(URL_SAFE, 76),
}
HOLDERS = {
    "text": lambda blob: f"The scan:\n{blob}\nIt has two pages.",
    "object": lambda blob: {"scan": blob, "note": "It has two pages."},
    "JSON in JSON": lambda blob: {"body": json.dumps({"scan": blob, "note": "It has two pages."})},
    "escaped slashes": lambda blob: json.dumps([blob, "It has two pages."]).replace("/", "\\/").replace("+", "\\u002B"),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("form", FORMS)
def test_a_file_in_a_result_is_left_out(form, holder):
    result = HOLDERS[holder](FORMS[form])
    history = [said("user", "Scan it."), {"role": "tool", "content": result}]
    in_history = read_call(chat(more={"gen_ai.input.messages": json.dumps(history)})).content.messages[-1].text
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": result}
    [node] = Reader(steps=True).spans(traces(span(tool))).parts
    for text in (in_history, node.output):
        assert len(text) < 250
        assert "[file]" in text
        assert "It has two pages." in text


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(sha256(bytes([n])).hexdigest() for n in range(60)),
        "\n".join(f"reports/2027/{'quarterly' * 6}/region_{'x' * (n % 7)}" for n in range(60)),
        "-" * 2000,
        "_".join(["a_b_c"] * 400),
        "word " * 1000,
        STANDARD[:900] + " and more" * 50,
    ],
    ids=["hashes", "paths", "a rule", "a name", "prose", "a short token"],
)
def test_other_long_text_stays(text):
    assert without_blobs(text) == text


def test_the_word_after_a_file_stays():
    assert without_blobs(f"{STANDARD[:2000]}\nDone") == "[file]\nDone"

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack
from msgspec.structs import replace

from evalproc import model
from evalproc.queue import codec
from evalproc.queue import messages_pb2 as pb
from evalproc.queue.codec import Undecodable, decode_job, decode_piece, encode_job, encode_piece
from tests.queue import samples, samples_2
from tests.support.tools import ROOT

LATER_FRAGMENT = replace(samples.FRAGMENT, time_ns=6, content=samples_2.CALL.content, findings=samples_2.FINDINGS)
KINDS = {
    "format_1/job": (samples.JOB, encode_job, decode_job),
    "format_1/dead_letter": (samples.DEAD_LETTER, codec.encode_dead_letter, codec.decode_dead_letter),
    "format_2/job": (samples_2.JOB, encode_job, decode_job),
    "format_2/bundle": (samples_2.BUNDLE, codec.encode_bundle, codec.decode_bundle),
    "format_2/turn": (samples_2.TURN, codec.encode_turn, codec.decode_turn),
    "format_3/call": (samples_2.CALL, encode_piece, decode_piece),
    "format_3/fragments": ((samples.FRAGMENT, LATER_FRAGMENT), encode_piece, decode_piece),
    "format_3/retrieval": (samples.RETRIEVAL, encode_piece, decode_piece),
}
STORED = {kind: (value, decode) for kind, (value, _, decode) in KINDS.items()} | {
    "format_1/call": (samples.CALL, decode_piece),
    "format_1/fragment": ((samples.FRAGMENT,), decode_piece),
    "format_1/retrieval": (samples.RETRIEVAL, decode_piece),
    "format_2/call": (samples_2.CALL, decode_piece),
    "format_2/fragment": ((LATER_FRAGMENT,), decode_piece),
}


def stored(kind):
    return (Path(__file__).parent / f"{kind}.bin").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_comes_back_from_the_lowest_format_that_holds_it(kind):
    value, encode, decode = KINDS[kind]
    assert decode(encode(value)) == value
    assert kind.startswith(f"format_{pb.Stored.FromString(encode(value)).format}")


@pytest.mark.parametrize("kind", STORED)
def test_stored_messages_still_open(kind):
    value, decode = STORED[kind]
    assert decode(stored(kind)) == value


@pytest.mark.parametrize("field", ["about", "examples", "shadow", "needs"])
def test_an_evaluator_that_the_first_release_would_misread_raises_the_format(field):
    evaluator = model.Evaluator(id="new", **{field: getattr(samples_2.EVALUATOR, field)})
    for place in ({"evaluators": (evaluator,)}, {"unsent": (model.Score(evaluator, 0, "", ""),)}):
        assert pb.Stored.FromString(encode_job(replace(samples.JOB, **place))).format == 2


@pytest.mark.parametrize("bundle", [model.Bundle(), model.Bundle(waiting=(samples.CALL, samples.CALL))])
def test_a_piece_is_one_thing(bundle):
    with pytest.raises(Undecodable, match="damaged"):
        decode_piece(pb.Stored(format=3, piece=msgpack.encode(bundle)).SerializeToString())


def test_each_sort_of_earlier_outcome_keeps_its_field():
    asked, checked, paid = model.Evaluator(id="asked"), samples.EVALUATOR, model.Evaluator(id="paid")
    job = model.Job(
        judge="j",
        evaluators=(asked,),
        content=model.Content(),
        checked=(model.Score(checked, 1, "", ""),),
        unsent=(model.Score(paid, 0.5, "", ""),),
        screened=(model.Score(asked, 0.4, "", ""),),
    )
    assert decode_job(encode_job(job)) == job


def test_defaults_come_back():
    job = model.Job(judge="j", evaluators=(), content=model.Content())
    assert decode_job(encode_job(job)) == job
    assert decode_piece(encode_piece(model.Call())) == model.Call()


@pytest.mark.parametrize(
    "name",
    [
        "Job",
        "DeadLetter",
        "Origin",
        "Content",
        "Message",
        "ToolCall",
        "Context",
        "Evaluator",
        "Example",
        "Attribution",
    ],
)
def test_the_format_has_a_place_for_every_field_of_the_model(name):
    stored = set(getattr(pb, name).DESCRIPTOR.fields_by_name)
    if name == "Job":
        stored = (
            stored - {"plan", "outcomes"} | {"checked", "unsent", "screened"} | set(pb.Plan.DESCRIPTOR.fields_by_name)
        )
    assert set(getattr(model, name).__struct_fields__) == stored


@given(
    st.dictionaries(
        st.text(),
        st.recursive(
            st.none()
            | st.booleans()
            | st.integers(-(2**63), 2**63 - 1)
            | st.floats(allow_nan=False)
            | st.text()
            | st.binary(),
            lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
            max_leaves=5,
        ),
        max_size=3,
    )
)
def test_attributes_keep_their_values_and_types(attributes):
    assert repr(decode_job(encode_job(replace(samples.JOB, attributes=attributes))).attributes) == repr(attributes)


def test_equal_evaluators_decode_to_one_tuple():
    other = replace(samples.JOB, rules=("other",), evaluators=tuple(map(replace, samples.JOB.evaluators)))
    assert decode_job(encode_job(other)).evaluators is decode_job(encode_job(samples.JOB)).evaluators


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (b"", "holds no job"),
        (b"\xff\xff secret", "damaged"),
        (encode_job(samples.JOB)[:-5], "damaged"),
        (encode_piece(samples.CALL), "holds no job"),
        (pb.Stored(format=1, job={}).SerializeToString(), "damaged"),
        (encode_job(samples.JOB) + pb.Stored(format=4).SerializeToString(), "has format 4"),
        (encode_job(samples.JOB) + pb.Stored(job={"outcomes": [{}]}).SerializeToString(), "damaged"),
        (encode_job(samples.JOB) + pb.Stored(job={"attributes": b"\xc1"}).SerializeToString(), "damaged"),
    ],
    ids=["empty", "garbage", "cut", "other kind", "no plan", "newer", "outcome of no kind", "bad attributes"],
)
def test_what_cannot_be_read_is_refused(body, why):
    with pytest.raises(Undecodable, match=why):
        decode_job(body)


@pytest.mark.parametrize("kind", STORED)
def test_damage_to_any_byte_raises_nothing_else(kind):
    body, decode = stored(kind), STORED[kind][1]
    refused = 0
    for place in range(len(body)):
        for byte in (b"\x00", b"\x7f", b"\xff"):
            try:
                decode(body[:place] + byte + body[place + 1 :])
            except Undecodable:
                refused += 1
    assert refused


def test_generated_code_is_current(tmp_path):
    """If this fails, run `python protos/generate.py`."""
    subprocess.run([sys.executable, ROOT / "protos/generate.py", tmp_path], check=True)

    def content(root):  # leaves out what changes with protoc's version alone
        code = (root / "evalproc/queue/messages_pb2.py").read_text()
        stub = (root / "evalproc/queue/messages_pb2.pyi").read_text()
        return re.search(r"AddSerializedFile.*", code)[0], re.findall(r"\w+_FIELD_NUMBER", stub)

    assert content(ROOT) == content(tmp_path)

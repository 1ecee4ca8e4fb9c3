import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalproc.rules.conditions import compile_match
from evalproc.rules.contexts import ContextSource
from evalproc.rules.index import Index
from evalproc.rules.operators import NEGATIONS, OPERATORS
from evalproc.rules.samples import sample_call

CALL = sample_call(
    {
        "service": "1.10",
        "model": "gpt-6-luna",
        "span_kind": "client",
        "input_tokens": 2500,
        "temperature": 0,
        "duration_ms": 1200,
        "prompt": "Where is my refund?",
        "answer": "On its way.",
        "tool": ["search", "refund"],
        "attributes": {
            "flag": True,
            "off": False,
            "spelled": "True",
            "count": 3,
            "digits": "42",
            "tags": ["a", "b"],
        },
        "resource.region": "eu",
    }
)


def holds(match, call=CALL):
    return compile_match(match, ()).holds(call)


@pytest.mark.parametrize(
    ("field", "true", "false"),
    [
        ("service", "1.10", "1.1"),
        ("service", ["x", "1.10"], ["x", "y"]),
        ("model", {"not_equals": "other"}, {"not_equals": "gpt-6-luna"}),
        ("model", {"in": ["gpt-6-luna"]}, {"not_in": ["gpt-6-luna"]}),
        ("model", {"starts_with": "gpt-"}, {"starts_with": "GPT-"}),
        ("model", {"ends_with": ["sol", "luna"]}, {"ends_with": "gpt"}),
        ("model", {"starts_with": "gpt", "ends_with": "luna"}, {"starts_with": "gpt", "ends_with": "sol"}),
        ("prompt", {"contains": "refund"}, {"not_contains": "refund"}),
        ("prompt", {"regex": "(?i)^where"}, {"regex": "^refund"}),
        ("span_kind", "SPAN_KIND_CLIENT", "Server"),
        ("input_tokens", {"gt": "2000"}, {"gt": "2500"}),
        ("input_tokens", {"gte": "2500"}, {"lt": "2500"}),
        ("input_tokens", {"between": ["2500", "3000"]}, {"between": ["0", "2499"]}),
        ("input_tokens", "2500.0", "250"),
        ("duration_ms", {"lte": "1200"}, {"lte": "1199"}),
        ("temperature", "0", {"exists": "false"}),
        ("tool", "refund", {"not_equals": "refund"}),
        ("attributes.flag", "true", "false"),
        ("attributes.off", "no", {"exists": "no"}),
        ("attributes.spelled", "true", "false"),
        ("attributes.count", "3", "30"),
        ("attributes.digits", {"gt": "41"}, {"gt": "42"}),
        ("attributes.tags", "b", {"not_in": ["b"]}),
        ("resource.region", {"exists": "true"}, {"gt": "0"}),
    ],
)
def test_operators(field, true, false):
    assert holds({field: true})
    assert not holds({field: false})


@pytest.mark.parametrize("field", ["user", "cost", "attributes.absent"])
def test_a_condition_on_a_missing_field_is_false(field):
    for operator in [*OPERATORS, *NEGATIONS]:
        assert not holds({field: {operator: ["0", "1"] if operator == "between" else "1"}}), operator
    assert not holds({field: {"exists": "true"}})
    assert holds({field: {"exists": "false"}})
    assert holds({"not": {field: "1"}})


def test_groups_nest():
    yes, no = {"model": "gpt-6-luna"}, {"service": "other"}
    assert holds({"any": [no, {"all": [yes, {"not": no}]}]})
    assert holds({"any": no | yes})
    assert not holds({"any": [no | yes]})
    assert holds({"not": no | yes})
    assert not holds({"not": [no, yes]})


def test_a_finding_names_the_condition_and_the_actual_value():
    match = {"model": {"starts_with": "gpt-"}, "any": [{"input_tokens": {"gt": "9000"}}, {"user": "ann"}]}
    assert compile_match(match, ()).finding(CALL) == (
        "any (input_tokens gt '9000': it is 2500; user equals 'ann': it is missing)"
    )


FIELDS = st.sampled_from(["service", "attributes.a", "attributes.b"])
WORDS = st.sampled_from(["1", "1.0", "true", "x", "y"])
LEAVES = (
    WORDS | st.lists(WORDS, min_size=1) | st.dictionaries(st.sampled_from(["not_in", "contains"]), WORDS, min_size=1)
)
MATCHES = st.recursive(
    st.dictionaries(FIELDS, LEAVES),
    lambda inner: st.dictionaries(st.sampled_from(["all", "any", "not"]), st.lists(inner, min_size=1, max_size=2)),
    max_leaves=4,
)
VALUES = WORDS | st.sampled_from([1, 1.0, True, ["x", 1], [["x"]], {"x": 1}])


@given(st.lists(MATCHES, max_size=6), st.dictionaries(FIELDS, VALUES))
def test_the_index_finds_what_trying_every_condition_finds(matches, fields):
    items = [ContextSource("", compile_match(match, ()), print) for match in matches]
    call = sample_call(fields)
    assert list(Index(items).matching(call)) == [item for item in items if item.condition.holds(call)]

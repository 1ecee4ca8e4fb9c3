import pytest

from evalproc.model import Content, Message, ToolCall
from tests.evaluators.test_catalogue import catalogue
from tests.support.judge_jobs import job


async def fails(name, steps, answer="Done.", **check):
    """Each of `steps` is `tool/arguments/result`, and a result that starts with `!` is an error."""
    messages = [Message("user", "Help.")]
    for step in steps.split():
        tool, arguments, result = (*step.replace("_", " ").split("/"), "", "")[:3]
        messages.append(Message("assistant", "", (ToolCall(tool, arguments),)))
        messages.append(Message("tool", result, failed=result.startswith("!")))
    own = catalogue(**({name: {"check": check}} if check else {}))
    evaluator = own.entries[name].evaluator
    assert evaluator.about == "run"
    return (await own.checks.run(evaluator, job(content=Content(tuple(messages), answer), target="run"))).failed


@pytest.mark.parametrize(
    ("steps", "answer", "loops"),
    [
        ("", "", False),
        ("a/1/x a/1/x", "Done.", False),
        ("a/1/x a/1/x a/1/x", "Done.", True),
        ('a/{"p":1,"q":2}/x a/{"q":_2,_"p":_1}/x a/{"p":1,_"q":2}/x', "Done.", True),
        ("a/1/x b/1/y a/1/x b/1/y a/1/x b/1/y", "Done.", True),
        ("a/1/x a/2/x a/3/x a/4/x a/5/x", "Done.", False),
        ("a/1/x a/2/x a/3/x a/4/x a/5/x", "", True),
        ("poll/1/wait poll/1/wait poll/1/wait poll/1/ready", "Done.", False),
        ("poll/1/10:01 poll/1/10:02 poll/1/10:03", "", True),
        ("a/1/!busy a/1/!busy a/1/!busy a/1/x", "Done.", False),
        ("a/1/!at1 a/1/!at2 a/1/!at3", "Sorry.", True),
        ("edit/1/ok test//red edit/2/ok test//red edit/3/ok test//red", "Done.", False),
    ],
)
async def test_looping(steps, answer, loops):
    assert await fails("looping", steps, answer) == loops


@pytest.mark.parametrize(
    ("steps", "failed"),
    [("a/1/x", False), ("a/1/!no a/2/x", False), ("a/1/!no b/1/x", True), ("a/1/x a/2/!no", True)],
)
async def test_a_failure_must_be_made_good(steps, failed):
    assert await fails("tool_errors", steps) == failed


@pytest.mark.parametrize(
    ("check", "steps", "failed"),
    [
        ({"tools": {"order": ["get", "refund"]}}, "get other refund", False),
        ({"tools": {"order": ["get", "refund"]}}, "get", False),
        ({"tools": {"order": ["get", "refund"]}}, "refund get refund", True),
        ({"tools": {"order": ["get", "check", "refund"]}}, "get refund", True),
        ({"tools": {"required": "get"}}, "refund", True),
        ({"tools": {"forbidden": ["drop"]}}, "get drop", True),
        ({"tools": {"required": ["get"], "forbidden": ["drop"]}}, "get", False),
        ({"max_steps": 2}, "a b", False),
        ({"max_steps": 2}, "a b c", True),
    ],
)
async def test_tools_and_max_steps(check, steps, failed):
    assert await fails("mine", steps, **check) == failed

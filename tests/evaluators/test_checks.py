import json
import sys

import pytest

from evalproc.config.mistakes import Mistake
from evalproc.evaluators.checks import Checks
from evalproc.model import Check, Context, Evaluator
from tests.evaluators.test_catalogue import catalogue
from tests.support.judge_jobs import job
from tests.support.judge_server import JudgeServer

ORDER = {"type": "object", "required": ["id"], "properties": {"id": {"type": "string", "pattern": "^(a+)+$"}}}
NAMES = {"patternProperties": {"^(a+)+$": {}}, "additionalProperties": False}


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    async def run(answer, *, schema=None, code=None, encoding="utf-8", **settings):
        if schema is not None:
            (tmp_path / "schema.json").write_text(json.dumps(schema), encoding)
            settings["json_schema"] = "schema.json"
        if code:
            (tmp_path / "mine.py").write_text(f"import asyncio, sys, threading\n{code}")
            settings["python"] = "mine:f"
        own = catalogue(tmp_path, mine={"check": settings})
        asked = job(answer, contexts=(Context("hours", "From nine."),), expected="Nine.")
        return await own.checks.run(own.entries["mine"].evaluator, asked)

    return run


@pytest.mark.parametrize(
    ("settings", "answer", "classification"),
    [
        ({"regex": r"ORD-\d+"}, "Yours is ORD-12.", "none"),
        ({"regex": r"ORD-\d+"}, "secret", "regex"),
        ({"not_regex": "(?i)SECRET"}, "A secret.", "not_regex"),
        ({"max_length": 3}, "ééé", "none"),
        ({"max_length": 3, "regex": "."}, "secret", "max_length"),
        ({"schema": ORDER}, '{"id": "aa"}', "none"),
        ({"schema": ORDER, "encoding": "utf-16"}, '{"id": "aa"}', "none"),
        ({"schema": ORDER}, '{"id": "secret"}', "json_schema"),
        ({"schema": ORDER}, '{"secret": 1}', "json_schema"),
        ({"schema": ORDER}, json.dumps({"id": "a" * 99 + "!"}), "json_schema"),
        ({"schema": {"pattern": "^(?!s)"}}, '"secret"', "json_schema"),
        ({"schema": NAMES}, json.dumps({"a" * 99 + "!": 1}), "json_schema"),
        ({"schema": {"pattern": r"^(?!s)(a+)+\1$"}}, json.dumps("a" * 99 + "!"), "json_schema"),
        ({"regex": "."}, "", "regex"),
        ({"schema": {}}, " ", "json_schema"),
        ({"regex": "^caf\u00e9$", "max_length": 4}, "cafe\u0301", "none"),
        ({"not_regex": "cafe\u0301"}, "caf\u00e9", "not_regex"),
        ({"schema": {"const": "cafe\u0301"}}, '"caf\u00e9"', "none"),
        ({"schema": {}}, "secret", "json_schema"),
        ({"schema": {}}, "[" * 100_000, "json_schema"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_checks_score_without_quoting_the_answer(check, settings, answer, classification):
    outcome = await check(answer, **settings)
    assert (outcome.classification, outcome.failed) == (classification, classification != "none")
    assert "secret" not in outcome.explanation


async def test_a_bad_schema_is_a_mistake(check):
    with pytest.raises(Mistake, match=r"not a JSON Schema at \$.type"):
        await check("{}", schema={"type": "thing"})


async def test_a_reference_is_never_fetched(check):
    with JudgeServer() as server:
        with pytest.raises(Mistake, match="not a JSON Schema"):
            await check("{}", schema={"$ref": f"{server.url}/schema.json"})
        assert not server._runner.server.requests_count


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("def f(text): return text == 'Nine.'", 0),
        ("def f(text): return False", 1),
        ("import numpy\ndef f(text): return numpy.bool_(False)", 1),
        ("def f(text, expected): return text == expected", 0),
        ("async def f(answer, prompt): return 0.25 * prompt.startswith('When')", 0.25),
        ("def f(answer, *, contexts): return contexts != ['From nine.'], 'Why.'", 1),
    ],
)
async def test_a_function_gives_a_score(check, code, value):
    assert (await check("Nine.", code=code)).value == value


@pytest.mark.parametrize(
    ("code", "error_type"),
    [
        ("def f(answer): return None", "check_error"),
        ("def f(answer): return float('nan')", "check_error"),
        ("def f(answer): return 2", "check_error"),
        ("def f(answer): raise ValueError(answer)", "check_error"),
        ("async def f(answer): raise ValueError(answer)", "check_error"),
        ("async def f(answer): raise TimeoutError(answer)", "check_error"),
        ("async def f(answer): raise asyncio.CancelledError(answer)", "check_error"),
        ("def f(answer): sys.exit(answer)", "check_error"),
        ("async def f(answer): sys.exit(answer)", "check_error"),
        ("def f(answer): threading.Event().wait(2)", "check_timeout"),
        ("async def f(answer): await asyncio.sleep(99)", "check_timeout"),
    ],
)
async def test_a_broken_function_gives_a_failure(check, code, error_type):
    outcome = await check("secret", code=code, timeout=0.05 if error_type == "check_timeout" else 60)
    assert outcome.error_type == error_type
    assert "secret" not in outcome.message


async def test_a_job_cannot_name_a_function_that_the_config_does_not():
    outcome = await Checks().run(Evaluator(id="x", checks=(Check("python", "builtins:bool"),)), job())
    assert outcome.error_type == "check_error"


@pytest.mark.parametrize(
    ("reference", "code"),
    [
        ("checks:f", "import limits\ndef f(answer): return limits.SEVERITY"),
        ("house.checks:f", "import limits\ndef f(answer): return limits.SEVERITY"),
        ("checks:f", "def f(answer):\n import limits\n return limits.SEVERITY"),
    ],
)
async def test_two_configs_that_name_one_function_each_keep_their_own(tmp_path, monkeypatch, reference, code):
    monkeypatch.setattr(sys, "path", list(sys.path))
    catalogues = []
    for severity in (0.25, 0.75):
        folder = tmp_path / str(severity)
        (folder / "house").mkdir(parents=True)
        (folder / "limits.py").write_text(f"SEVERITY = {severity}")
        for file in ("checks.py", "house/checks.py"):
            (folder / file).write_text(code)
        catalogues.append(catalogue(folder, mine={"check": {"python": reference}}))
    assert [(await own.checks.run(own.entries["mine"].evaluator, job())).value for own in catalogues] == [0.25, 0.75]


async def test_a_check_about_the_prompt_reads_the_prompt():
    own = catalogue(hours={"about": "prompt", "check": {"not_regex": "When"}})
    outcome = await own.checks.run(own.entries["hours"].evaluator, job("At nine."))
    assert outcome.explanation == "The prompt matches the forbidden pattern at character 1."


async def test_a_later_evaluator_does_not_shorten_the_timeout_of_a_shared_function(tmp_path):
    (tmp_path / "slow.py").write_text("import asyncio\nasync def f(answer): return await asyncio.sleep(0.05, True)")
    patient, hasty = ({"check": {"python": "slow:f", "timeout": seconds}} for seconds in (60, 0.001))
    own = catalogue(tmp_path, patient=patient, hasty=hasty)
    assert (await own.checks.run(own.entries["patient"].evaluator, job())).value == 0

import json

import jsonschema
import pytest
import yaml

from evalproc.cli.init import json_schema
from tests.support.service import json_lines, run
from tests.support.tools import ROOT

EXAMPLES = sorted((ROOT / "config").glob("*.yaml"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_an_example_passes_its_own_tests_with_no_key(example, tmp_path):
    done = run("validate", "-c", example, "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(line["check"].startswith("test ") for line in json_lines(done.stdout))
    jsonschema.validate(yaml.safe_load(example.read_text()), json_schema())


@pytest.mark.parametrize(("amount", "fits"), [(40, True), (900, False)])
def test_the_agents_schema_limits_refunds_only(amount, fits):
    schema = json.loads((ROOT / "config" / "schemas" / "refund-calls.json").read_text())
    calls = [
        {"name": "cancel_order", "arguments": {}},
        {"name": "issue_refund", "arguments": {"order_id": "A-123456", "amount": amount}},
    ]
    assert jsonschema.Draft202012Validator(schema).is_valid(calls) == fits

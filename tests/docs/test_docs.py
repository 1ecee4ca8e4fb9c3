import re

import jsonschema
import pytest
import yaml

from docs.generate import outputs
from evalproc.cli import app
from evalproc.cli.init import json_schema
from evalproc.cli.validate import validate
from tests.support.tools import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The files that the docs' configs name.
FILES = {
    "policies/refunds.md": "Refunds take five days.",
    "policies/tenants/acme.md": "Acme's refunds take two.",
    "schemas/order.json": "{}",
    "policy.md": "Refunds take five days.",
    "labelled.jsonl": '{"text": "Refunds take a day.", "label": true}',
}


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]


def first_line_names_a_file(text):
    return re.match(r"# .*?([\w.-]+\.(?:py|ya?ml))", text)


CONFIGS = [
    pytest.param(page, text, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, text in enumerate(blocks(page, "yaml"))
    if not (named := first_line_names_a_file(text)) or named[1] == "evalproc.yaml"
]


@pytest.mark.parametrize(("page", "text"), CONFIGS)
def test_every_config_loads_passes_its_tests_and_fits_the_schema(page, text, tmp_path, monkeypatch):
    modules = {named[1]: code for code in blocks(page, "python") if (named := first_line_names_a_file(code))}
    for name, content in (FILES | modules | {"evalproc.yaml": text}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    for variable in re.findall(r"\$\{env:(\w+)\}", text):
        monkeypatch.setenv(variable, "set")
    with pytest.raises(SystemExit, match=r"^0$"):
        validate(config=tmp_path / "evalproc.yaml")
    jsonschema.validate(yaml.safe_load(text), json_schema())


@pytest.mark.parametrize("file", sorted(ROOT.glob("config/*.yaml")), ids=lambda file: file.name)
def test_the_worked_examples_fit_the_schema(file):
    jsonschema.validate(yaml.safe_load(file.read_text()), json_schema())


@pytest.mark.parametrize(
    "text",
    [
        "rule: []",
        "rules: [{match: {servce: a}}]",
        "rules: [{match: {any: [{cost: {over: 1}}]}}]",
        "rules: [{sample_rate: 25}]",
    ],
)
def test_the_schema_flags_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json_schema())


def test_the_generated_files_are_current():
    assert [file.name for file, text in outputs().items() if file.read_text() != text] == [], "run `make generate`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", FENCED.sub("", page.read_text())):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_command_line_parses():
    lines = [line for page in PAGES for text in blocks(page, "sh") for line in text.replace("\\\n", " ").splitlines()]
    commands = [found[1] for line in lines if (found := re.match(r"(?:\S*/)?evalproc ([^#|>&]*)", line))]
    assert commands
    for command in commands:
        app.parse_args(command, exit_on_error=False)

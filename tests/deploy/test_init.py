import json
import re

import jsonschema
import pytest
import yaml

from evalproc.config import load_settings
from tests.deploy.shipped import SNIPPET
from tests.support.service import json_lines, run


def test_it_writes_a_config_that_validates_and_prints_the_snippet(tmp_path):
    done = run("init", cwd=tmp_path)
    assert done.stdout.strip() == SNIPPET.read_text().strip()
    assert "evalproc serve\n" in done.stderr

    checked = run("validate", cwd=tmp_path)
    assert checked.returncode == 0
    assert "ok    test 1" in checked.stdout
    text = (tmp_path / "evalproc.yaml").read_text()
    schema = tmp_path / re.match(r"# yaml-language-server: \$schema=(\S+)", text)[1]
    jsonschema.validate(yaml.safe_load(text), json.loads(schema.read_text()))


def test_the_settings_in_its_comments_work(tmp_path):
    run("init", cwd=tmp_path)
    config = tmp_path / "evalproc.yaml"
    text = re.sub(r"(?m)^( *)# (?= *[a-z_]+:)", r"\1", config.read_text())
    config.write_text(text.replace("${env:EVALPROC_TOKEN}", "secret"))
    (tmp_path / "policy.md").write_text("Refunds take five days.")
    assert run("validate", cwd=tmp_path).returncode == 0
    settings = load_settings(config)
    assert settings.receiver.auth and settings.judges["default"].budget and settings.export.endpoint
    assert settings.rules[0].contexts == ("policy",)


def test_only_force_replaces_a_file(tmp_path):
    config = tmp_path / "mine.yaml"
    config.write_text("rules: []")
    refused = run("init", "-c", config)
    assert (refused.returncode, config.read_text()) == (2, "rules: []")
    assert "--force" in refused.stderr
    assert run("init", "-c", config, "--force").returncode == 0
    assert load_settings(config).rules


def test_json_and_a_new_folder(tmp_path):
    done = run("init", "-c", "new folder/a.yaml", "--json", cwd=tmp_path)
    [written] = json_lines(done.stdout)
    assert written["collector"] == SNIPPET.read_text()
    assert (tmp_path / written["config"]).is_file() and (tmp_path / written["schema"]).is_file()


@pytest.mark.parametrize(("target", "message"), [(".", "is a folder"), ("file/a.yaml", "cannot write")])
def test_a_place_that_cannot_be_written(tmp_path, target, message):
    (tmp_path / "file").touch()
    done = run("init", "-c", target, "--force", cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr

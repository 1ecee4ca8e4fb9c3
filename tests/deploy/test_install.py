"""Installs as the Dockerfile does, from a wheel and from git, and runs the demo outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from evalproc.judges.providers.neural import models
from evalproc.judges.providers.neural.files import FOLDER_VARIABLE, ModelFiles
from tests.deploy.shipped import health_check, image_environment, instructions, output_of
from tests.support.service import Service, json_lines, run, write_config
from tests.support.tools import ROOT, free_port, require, wait_for

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def build_as_docker_does(source, prefix):
    """The first stage's COPY and RUN steps. Only the target folder differs."""
    allowed = re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text())
    source.mkdir()
    for step in instructions("COPY"):
        for name in [] if step.startswith("--from") else step.split()[:-1]:
            assert name in allowed
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in instructions("RUN"):
        if "/opt/evalproc" in step:
            script = re.sub(r"--mount=\S+", "", step).replace("/opt/evalproc", str(prefix))
            # Compiling every dependency takes most of the time.
            output_of("sh", "-c", script, cwd=source, env=env | {"PIP_COMPILE": "0"})
    pulled = ModelFiles(Path(image_environment()[FOLDER_VARIABLE].replace("/opt/evalproc", str(prefix))))
    assert all(pulled.path(model, name).stat().st_size for model in models() for name in model.files)


def demo_labels(prefix, folder):
    folder.mkdir()
    write_config(folder)
    evalproc = prefix / "bin" / "evalproc"
    output_of(evalproc, "init", "-c", "new.yaml", cwd=folder)
    records = folder / "records.jsonl"
    with (
        records.open("wb") as output,
        subprocess.Popen([evalproc, "serve", "--demo"], cwd=folder, stdout=output) as demo,
    ):
        try:
            wait_for(
                lambda: len(json_lines(records.read_text())) >= 10 or demo.poll() is not None,
                "the scores",
                120,
            )
        finally:
            demo.kill()
    return {record["gen_ai.evaluation.score.label"] for record in json_lines(records.read_text())}


@pytest.mark.timeout(900)
def test_each_way_of_installing_runs_the_demo(tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "prefix"
    build_as_docker_does(source, prefix)
    assert {"pass", "fail"} <= demo_labels(prefix, tmp_path / "as-docker")

    git = [
        require("git", "to install from a repository"),
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.com",
    ]
    shutil.copy(ROOT / ".gitignore", source)
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        output_of(*git, *arguments, cwd=source)
    output_of(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    for name, origin in (("wheel", wheel), ("git", f"git+{source.as_uri()}")):
        output_of(*PIP, "--python", prefix / "bin" / "python", "install", "--force-reinstall", "--no-deps", origin)
        assert {"pass", "fail"} <= demo_labels(prefix, tmp_path / f"from-{name}")
    shutil.rmtree(prefix)  # pytest keeps its last folders, and this one is large


def test_the_image_starts_only_with_a_word_on_authentication(tmp_path):
    done = run("validate", cwd=tmp_path, env=image_environment())
    assert done.returncode == 2
    assert "receiver.auth.token" in done.stderr


@pytest.mark.parametrize("role", ["receiver", "worker"])
def test_the_health_check_needs_no_token_and_fails_with_the_service(tmp_path, role):
    address = f"127.0.0.1:{free_port()}"
    env = {name: value.replace("0.0.0.0:14318", address) for name, value in image_environment().items()}
    env |= {"EVALPROC_RECEIVER__GRPC": "127.0.0.1:0", "EVALPROC_QUEUE__SQLITE__PATH": "queue.db"}
    check = [sys.executable, *(word.replace("127.0.0.1:14318", address) for word in health_check()[1:])]
    with Service(write_config(tmp_path, {"receiver": {"auth": {"token": "sesame"}}}), "--role", role, env=env):
        output_of(*check)
    assert subprocess.run(check, capture_output=True).returncode == 1

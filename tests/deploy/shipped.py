"""The files that users deploy, and what runs them outside a container."""

import json
import re
import shlex
import subprocess

from tests.support.collector import Collector
from tests.support.tools import ROOT

SNIPPET = ROOT / "deploy" / "collector" / "evalproc.yaml"


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def with_snippet(folder, own_config, *overrides, endpoint, token=""):
    """A Collector with the snippet merged over its own config."""
    env = {"EVALPROC_ENDPOINT": endpoint, "EVALPROC_TOKEN": token, "EVALPROC_BUFFER": str(folder / "buffer")}
    return Collector(folder, own_config, SNIPPET, *overrides, env=env)


def instructions(name):
    """The arguments of each Dockerfile instruction of that name."""
    return re.findall(rf"(?m)^{name} (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", " "))


def image_environment():
    pairs = [pair for line in instructions("ENV") for pair in shlex.split(line)]
    return dict(pair.split("=", 1) for pair in pairs if pair.startswith("EVALPROC_"))


def health_check():
    return json.loads(instructions("HEALTHCHECK")[0].partition("CMD")[2])

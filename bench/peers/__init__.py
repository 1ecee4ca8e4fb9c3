"""Runs other evaluation libraries against the same judge, each in an environment of its own."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.workload import texts
from tests.support.tools import CACHE

# What to install, and how many answers give a steady figure.
_PHOENIX = ["arize-phoenix-evals==3.9.4", "openai"]
PEERS = {
    "phoenix": (_PHOENIX, 1500),
    "phoenix-three": (_PHOENIX, 600),
    "openlit": (["openlit==1.36.8", "opentelemetry-sdk==1.38.0"], 150),
    "deepeval": (["deepeval==4.3.1"], 120),
}
_QUIET = {
    "OPENAI_API_KEY": "none",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "PHOENIX_TELEMETRY_ENABLED": "false",
    "DO_NOT_TRACK": "1",
}


def _python(name):
    folder = CACHE / "peers" / name.partition("-")[0]
    stamp, wanted = folder / "installed", " ".join(PEERS[name][0])
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEERS[name][0]], check=True)
        stamp.write_text(wanted)
    return folder / "bin/python"


def measure_peer(name, stand_ins):
    """Answers per CPU-second, and the bytes sent to the judge for each answer."""
    python, count = _python(name), PEERS[name][1]
    stand_ins.reset()
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows.json"
        rows.write_text(json.dumps(list(texts(count))))
        command = [python, "-Wignore", Path(__file__).with_name("measure.py"), name, stand_ins.judge_url, rows]
        environment = os.environ | _QUIET | {"OPENAI_BASE_URL": stand_ins.judge_url}
        done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return float(done.stdout.split()[-1]), stand_ins.counts()["request_bytes"] / count

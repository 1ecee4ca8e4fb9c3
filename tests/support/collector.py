"""A real OpenTelemetry Collector, built from its Go modules on first use."""

import fcntl
import hashlib
import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.support.tools import CACHE, require, wait_for

SOURCE = Path(__file__).with_name("otelcol")


def collector_binary():
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(SOURCE.iterdir()))).hexdigest()
    binary = CACHE / f"otelcol-{digest[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "otelcol.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not binary.exists():
            command = [require("go", "to build the Collector"), "build", "-buildvcs=false", "-o", binary, "."]
            built = subprocess.run(command, cwd=SOURCE, capture_output=True, text=True)
            assert built.returncode == 0, f"Go could not build the Collector:\n{built.stderr[-2000:]}"
    return binary


class Collector:
    """A context manager. Each config is a dict or a file; later ones are merged over earlier ones."""

    def __init__(self, folder, *configs, env=None):
        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._env = os.environ | (env or {})
        self._command = [collector_binary()]
        own_telemetry_off = {"service": {"telemetry": {"metrics": {"level": "none"}}}}
        for index, config in enumerate((*configs, own_telemetry_off)):
            file = config
            if isinstance(config, dict):
                file = self._folder / f"collector-{index}.yaml"
                file.write_text(yaml.safe_dump(config))
            self._command += ["--config", file]
        self.log_file = self._folder / "collector.log"

    def __enter__(self):
        with self.log_file.open("wb") as log:
            self._process = subprocess.Popen(self._command, cwd=self._folder, env=self._env, stdout=log, stderr=log)
        try:
            wait_for(self._is_ready, "the Collector to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        try:
            self._process.wait(15)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _is_ready(self):
        log = self.log_file.read_text()
        assert self._process.poll() is None, f"the Collector stopped:\n{log[-3000:]}"
        return "Everything is ready" in log


def exported_requests(file):
    """The OTLP/JSON requests that the Collector's file exporter has written whole."""
    lines = file.read_text().split("\n")[:-1] if file.exists() else []
    return [json.loads(line) for line in lines]

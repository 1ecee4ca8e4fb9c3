"""Runs evalproc as users do: as a process."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import grpc
import httpx
import yaml
from opentelemetry.proto.collector.logs.v1.logs_service_pb2_grpc import LogsServiceStub
from opentelemetry.proto.collector.trace.v1.trace_service_pb2_grpc import TraceServiceStub
from prometheus_client.parser import text_string_to_metric_families

from tests.support.tools import wait_for

EVALPROC = [sys.executable, "-m", "evalproc"]
FREE_PORTS = {"grpc": "127.0.0.1:0", "http": "127.0.0.1:0"}

_numbers = itertools.count()


def run(*arguments, cwd=None, env=None):
    """One command, to its end."""
    command = [*EVALPROC, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120)


def json_lines(text):
    """Without a last line that is still being written."""
    return [json.loads(line) for line in text.split("\n")[:-1] if line.startswith("{")]


def send(address, request, **options):
    """A trace or log request, over gRPC."""
    stub = TraceServiceStub if hasattr(request, "resource_spans") else LogsServiceStub
    with grpc.insecure_channel(address) as channel:
        return stub(channel).Export(request, **{"timeout": 30} | options)


def write_config(folder, config=None):
    """Writes evalproc.yaml, with free ports and the word checks unless the config says otherwise.

    `judges={}` leaves the judges at evalproc's own default.
    """
    config = {"judges": {"default": {"provider": "local"}}} | dict(config or {})
    if not config["judges"]:
        del config["judges"]
    config["receiver"] = FREE_PORTS | config.get("receiver", {})
    file = Path(folder) / "evalproc.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(json.loads(json.dumps(config, default=str)), sort_keys=False))
    return file


class Service:
    """`evalproc serve` on a config file, as a context manager that waits until it is ready."""

    def __init__(self, config_file, *arguments, env=None, launcher=()):
        self.config_file = Path(config_file)
        self._folder = self.config_file.parent
        self._command = [*launcher, *EVALPROC, "serve", "-c", str(config_file), *arguments]
        self._env = os.environ | (env or {})
        name = f"evalproc-{next(_numbers)}"
        self.output_file, self.log_file = self._folder / f"{name}.out", self._folder / f"{name}.log"

    def start(self):
        with self.output_file.open("ab") as output, self.log_file.open("wb") as log:
            self.process = subprocess.Popen(self._command, cwd=self._folder, env=self._env, stdout=output, stderr=log)
        return self

    def __enter__(self):
        self.start()
        try:
            self.ready = self.wait_for_log("ready")
        except BaseException:
            self.kill()
            raise
        self.grpc = self.ready.get("grpc")
        self.url = f"http://{self.ready['http']}"
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """By SIGTERM. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def log(self, event=None):
        return [line for line in json_lines(self.log_file.read_text()) if event in (None, line["event"])]

    def wait_for_log(self, event, count=1):
        def found():
            stopped = self.process.poll() is not None
            lines = self.log(event)[count - 1 :]
            assert lines or not stopped, f"evalproc stopped:\n{self.log_file.read_text()[-3000:]}"
            return lines

        return wait_for(found, f"the log line {event!r}")[0]

    def records(self):
        """Those written to standard output."""
        return json_lines(self.output_file.read_text())

    def wait_for_records(self, count):
        wait_for(lambda: len(self.records()) >= count, f"{count} records; see {self.log_file}")
        return self.records()

    def send(self, request, **options):
        return send(self.grpc, request, **options)

    def metric(self, name, **labels):
        """The sum of the series that have these labels."""
        families = text_string_to_metric_families(httpx.get(f"{self.url}/metrics", timeout=30).text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def probe(self, path):
        """The reply of /healthz or /readyz."""
        return httpx.get(self.url + path, timeout=30)

    def queue(self, *arguments):
        """The lines of `evalproc queue ... --json` on the same config."""
        done = run("queue", *arguments, "--json", "-c", self.config_file)
        assert done.returncode == 0, done.stderr
        return json_lines(done.stdout)

    def backlog(self, lane):
        return {status["lane"]: status["backlog"] for status in self.queue("status")}[lane]


def after(prelude):
    """A launcher that runs some Python in the service's process first, to plant a fault or shorten a wait."""
    own_arguments = f"import sys, evalproc.cli; del sys.argv[1 : {1 + len(EVALPROC)}]; evalproc.cli.main()"
    return [sys.executable, "-c", f"{prelude}\n{own_arguments}"]

"""A real Prometheus that scrapes twice a second."""

import subprocess
import time
from pathlib import Path

import httpx
import yaml

from tests.support.tools import free_port, require, wait_for


class Prometheus:
    """A context manager that waits until each of `urls` has been scraped."""

    def __init__(self, folder, *urls):
        self._folder = Path(folder)
        self._targets = [url.removeprefix("http://") for url in urls]
        self._address = f"127.0.0.1:{free_port()}"

    def __enter__(self):
        self._folder.mkdir(parents=True, exist_ok=True)
        job = {"job_name": "evalproc", "static_configs": [{"targets": self._targets}]}
        config = {"global": {"scrape_interval": "500ms"}, "scrape_configs": [job]}
        (self._folder / "prometheus.yaml").write_text(yaml.safe_dump(config))
        command = [
            require("prometheus", "to run PromQL"),
            "--config.file=prometheus.yaml",
            "--storage.tsdb.path=data",
            f"--web.listen-address={self._address}",
        ]
        with (self._folder / "prometheus.log").open("wb") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        try:
            wait_for(self._is_ready, "Prometheus to start")
            self.catch_up()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def _is_ready(self):
        try:
            return httpx.get(f"http://{self._address}/-/ready").is_success
        except httpx.TransportError:
            return False

    def catch_up(self):
        """Waits for a scrape of each target that began after this call, and returns a time to ask about."""
        scraped = f"count(timestamp(evalproc_spans_received_total) > {time.time()})"

        def all_scraped():
            # A little back, since a scrape that is under way can still fail and leave a gap at its start.
            at = time.time() - 0.6
            return self.query(scraped, at) == {"": len(self._targets)} and at

        return wait_for(all_scraped, "a scrape")

    def query(self, expression, at=None):
        """Each series' value, by its label values in the order of their names."""
        asked = {"query": expression, "time": at or time.time()}
        reply = httpx.post(f"http://{self._address}/api/v1/query", data=asked, timeout=30)
        assert reply.is_success, f"{reply.text}\n{expression}"
        return {
            " ".join(value for _, value in sorted(series["metric"].items())): float(series["value"][1])
            for series in reply.json()["data"]["result"]
        }

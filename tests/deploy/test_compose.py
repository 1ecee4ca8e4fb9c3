"""The Compose stack, as far as it runs without a Docker engine."""

import json
import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from evalproc.cli.demo_calls import SAMPLES
from tests.deploy.shipped import SNIPPET, image_environment, output_of, with_snippet
from tests.support.service import Service, run
from tests.support.tools import ROOT, free_port, require, wait_for

STACK = ROOT / "deploy" / "compose"


@pytest.fixture(scope="module")
def services():
    compose = require("docker-compose", "to read the Compose file")
    return json.loads(output_of(compose, "-f", STACK / "compose.yaml", "config", "--format", "json"))["services"]


def mounts(service):
    return {it["target"]: Path(it["source"]) for it in service.get("volumes", ()) if it["type"] == "bind"}


def test_images_are_pinned_ports_are_on_loopback_and_mounted_files_exist(services):
    for name, service in services.items():
        assert "build" in service or re.search(r":v?\d+\.\d+\.\d+$", service["image"]), name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ())), name
        assert all(source.exists() for source in mounts(service).values()), name
    assert SNIPPET.resolve() in mounts(services["collector"]).values()
    home = Path(services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])
    assert (mounts(services["grafana"])[str(home.parent)] / home.name).exists()


def test_the_collector_and_kafka_are_the_releases_that_the_tests_run(services):
    collector, kafka = (services[name]["image"].rpartition(":")[2] for name in ("collector", "kafka"))
    assert f"/otelcol v{collector}" in (ROOT / "tests" / "support" / "otelcol" / "go.mod").read_text()
    assert f"<version>{kafka}<" in (ROOT / "tests" / "support" / "kafka-pom.xml").read_text()


def test_prometheus_takes_its_config_and_the_alerts():
    promtool = require("promtool", "to check Prometheus's config")
    assert "1 rule files found" in output_of(promtool, "check", "config", STACK / "prometheus.yaml")


def test_the_config_validates_in_the_images_environment():
    done = run("validate", "-c", STACK / "evalproc" / "evalproc.yaml", env=image_environment())
    assert done.returncode == 0, done.stdout + done.stderr


def test_demo_traffic_comes_out_at_loki_as_scores(tmp_path, kafka, sink):
    """The stack's own configs, with loopback addresses. Loki is a stand-in, and Tempo is down."""
    address = f"127.0.0.1:{free_port()}"
    on_loopback = {
        "receivers": {"otlp": {"protocols": {"grpc": {"endpoint": address}, "http": {"endpoint": "127.0.0.1:0"}}}},
        "exporters": {
            "otlp_grpc/tempo": {"endpoint": f"127.0.0.1:{free_port()}"},
            "otlp_http/loki": {"endpoint": f"{sink.endpoints['http/protobuf']}/otlp"},
        },
    }
    env = dict.fromkeys(
        (f"EVALPROC_{key}" for key in ("RECEIVER__GRPC", "RECEIVER__HTTP", "WORKER__HTTP")), "127.0.0.1:0"
    )
    env |= {
        "EVALPROC_QUEUE__KAFKA": json.dumps(kafka.settings()),
        "EVALPROC_EXPORT__ENDPOINT": f"http://{address}",
    }
    config = tmp_path / "evalproc.yaml"
    config.write_text((STACK / "evalproc" / "evalproc.yaml").read_text())
    with ExitStack() as stack:
        receiver, _ = (stack.enter_context(Service(config, "--role", role, env=env)) for role in ("receiver", "worker"))
        stack.enter_context(with_snippet(tmp_path, STACK / "collector.yaml", on_loopback, endpoint=receiver.grpc))
        assert run("demo", "--endpoint", f"http://{address}").returncode == 0
        wait_for(lambda: len(sink.records) >= 3 * len(SAMPLES), "the scores")
        wait_for(lambda: any(record.get("evalproc.target") == "run" for record in sink.records), "the run's scores")
        assert receiver.metric("evalproc_calls_received_total") == sum(2 if sample.step else 1 for sample in SAMPLES)
        assert receiver.metric("evalproc_logs_received_total") == 0
    assert {"pass", "fail"} <= {record["gen_ai.evaluation.score.label"] for record in sink.records}
    assert {headers["path"] for _, headers in sink.attempts} == {"/otlp/v1/logs"}

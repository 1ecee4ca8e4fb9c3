"""The chart, as Helm renders it."""

import tarfile

import pytest
import yaml

from evalproc.config import load_settings
from evalproc.queue.protocol import judge_lane
from evalproc.service.process import CLOSING_TIME
from evalproc.service.reloading import RELOADED
from tests.deploy.shipped import image_environment, output_of
from tests.support.service import run
from tests.support.tools import ROOT, require

CHART = ROOT / "deploy" / "helm"
KAFKA = "queue: {kafka: {bootstrap_servers: 'kafka:9092'}}\n"
EVERYTHING = {name: {"enabled": True} for name in ("autoscaling", "serviceMonitor", "prometheusRule")}


@pytest.fixture
def helm():
    return require("helm", "to render the chart")


@pytest.fixture
def render(helm):
    def manifests(**values):
        text = output_of(helm, "template", "prod", CHART, "--values", "-", input=yaml.safe_dump(values))
        documents = filter(None, yaml.safe_load_all(text))
        return {f"{it['kind']}/{it['metadata']['name'].removeprefix('prod-')}": it for it in documents}

    return manifests


def pod(manifests, role):
    return manifests[f"Deployment/evalproc-{role}"]["spec"]["template"]


def mount(manifests, role, folder):
    """Writes the pod's config volume, and returns the config file and the container's environment."""
    spec = pod(manifests, role)["spec"]
    data = manifests["ConfigMap/evalproc"]["data"]
    for item in spec["volumes"][0]["configMap"].get("items", [{"key": key, "path": key} for key in data]):
        (folder / item["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / item["path"]).write_text(data[item["key"]])
    variables = {it["name"]: it.get("value", "a-secret") for it in spec["containers"][0]["env"]}
    return folder / "evalproc.yaml", image_environment() | variables


def test_it_lints_and_packs_the_dashboards_and_alerts(helm, tmp_path):
    output_of(helm, "lint", CHART, "--values", "-", input=yaml.safe_dump(EVERYTHING))
    output_of(helm, "package", CHART, "--destination", tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as package:
        assert {"evalproc/alerts.yaml", "evalproc/dashboards/overview.json"} <= {*package.getnames()}


@pytest.mark.parametrize("authenticated", [True, False])
def test_the_default_config_validates_in_the_pods_environment(render, tmp_path, authenticated):
    manifests = render() if authenticated else render(auth={"enabled": False})
    config, env = mount(manifests, "worker", tmp_path)
    done = run("validate", "-c", config, env=env)
    assert done.returncode == 0, done.stderr
    assert ("Secret/evalproc" in manifests) == ("EVALPROC_RECEIVER__AUTH__TOKEN" in env) == authenticated
    grace = pod(manifests, "worker")["spec"]["terminationGracePeriodSeconds"]
    assert grace > load_settings(config).worker.drain_timeout + CLOSING_TIME


def test_an_example_and_its_files_arrive_as_written(render, tmp_path):
    examples = ROOT / "config"
    text = KAFKA + (examples / "rag-support-bot.yaml").read_text()
    files = {str(file.relative_to(examples)): file.read_text() for file in examples.rglob("*.md")}
    config, env = mount(render(config=text, files=files), "receiver", tmp_path)
    assert config.read_text() == text
    done = run("validate", "-c", config, env=env)
    assert done.returncode == 0, done.stdout + done.stderr


def test_pods_roll_only_for_what_cannot_reload(render):
    before = pod(render(config=KAFKA), "receiver")
    reloaded = "".join(f"{section}: [edited]\n" for section in (*RELOADED, "x-anchors"))
    assert pod(render(config=KAFKA + reloaded, files={"policy.md": "New."}), "receiver") == before
    assert pod(render(config=KAFKA + "log: {level: debug}"), "receiver") != before
    assert pod(render(config=KAFKA, files={"checks.py": "pass"}), "receiver") != before


def test_an_existing_secret_serves_pods_and_prometheus_and_keys_stay_with_workers(render):
    keys = [{"secretRef": {"name": "judge-keys"}}]
    manifests = render(auth={"existingSecret": "mine", "key": "bearer"}, worker={"envFrom": keys}, **EVERYTHING)
    [receiver], [worker] = (pod(manifests, role)["spec"]["containers"] for role in ("receiver", "worker"))
    [endpoint] = manifests["ServiceMonitor/evalproc"]["spec"]["endpoints"]
    assert "Secret/evalproc" not in manifests
    assert receiver["env"][0]["valueFrom"]["secretKeyRef"] == {"name": "mine", "key": "bearer"}
    assert endpoint["authorization"]["credentials"] == {"name": "mine", "key": "bearer"}
    assert (receiver.get("envFrom"), worker["envFrom"]) == (None, keys)


def test_services_and_budgets_select_their_roles_pods_at_the_images_ports(render):
    manifests = render()
    for role, other in (("receiver", "worker"), ("worker", "receiver")):
        service = manifests[f"Service/evalproc-{role}"]["spec"]
        budget = manifests[f"PodDisruptionBudget/evalproc-{role}"]["spec"]
        for selector in (service["selector"], budget["selector"]["matchLabels"]):
            assert selector.items() <= pod(manifests, role)["metadata"]["labels"].items()
            assert not selector.items() <= pod(manifests, other)["metadata"]["labels"].items()
        ports = {it["name"]: it["containerPort"] for it in pod(manifests, role)["spec"]["containers"][0]["ports"]}
        assert {it["targetPort"]: it["port"] for it in service["ports"]} == ports
        for name, port in ports.items():
            assert image_environment()[f"EVALPROC_{role}__{name}".upper()] == f"0.0.0.0:{port}"


@pytest.mark.parametrize(
    ("tls", "probe"),
    [
        ("", {"httpGet": {"port": "http", "path": "/readyz", "scheme": "HTTP"}}),
        ("{cert_file: a, key_file: b}", {"httpGet": {"port": "http", "path": "/readyz", "scheme": "HTTPS"}}),
        ("{cert_file: a, key_file: b, client_ca_file: c}", {"tcpSocket": {"port": "http"}}),
    ],
)
def test_probes_follow_tls(render, tls, probe):
    [container] = pod(render(config=f"{KAFKA}receiver:\n  tls: {tls}"), "worker")["spec"]["containers"]
    assert probe.items() <= container["readinessProbe"].items()


@pytest.mark.parametrize(
    ("config", "servers", "prefix", "judges"),
    [
        (KAFKA, "kafka:9092", "evalproc", ["default"]),
        (
            "queue: {kafka: {bootstrap_servers: ['a:1', 'b:2'], topic_prefix: qa}}\njudges: {one: {}, two: {}}",
            "a:1,b:2",
            "qa",
            ["one", "two"],
        ),
    ],
)
def test_workers_scale_on_each_judges_lag(render, config, servers, prefix, judges):
    manifests = render(config=config, **EVERYTHING)
    triggers = [it["metadata"] for it in manifests["ScaledObject/evalproc-worker"]["spec"]["triggers"]]
    lanes = [f"{prefix}.{judge_lane(judge)}" for judge in judges]
    assert [(it["bootstrapServers"], it["topic"], it["consumerGroup"]) for it in triggers] == [
        (servers, lane, lane) for lane in lanes
    ]
    assert "replicas" not in manifests["Deployment/evalproc-worker"]["spec"]


def test_dashboards_and_alerts_are_the_shipped_ones(render):
    manifests = render(**EVERYTHING)
    mounted = [text for name, it in manifests.items() if "dashboard" in name for text in it["data"].values()]
    shipped = [file.read_text() for file in (ROOT / "deploy" / "grafana" / "dashboards").glob("*.json")]
    assert len(mounted) == 3 and sorted(mounted) == sorted(shipped)
    alerts = yaml.safe_load((ROOT / "deploy" / "prometheus" / "alerts.yaml").read_text())
    assert manifests["PrometheusRule/evalproc"]["spec"] == alerts


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"config": "rules: []"}, "cannot share a SQLite queue"),
        ({"config": "rules: ["}, "not valid YAML"),
        ({"config": {"rules": []}}, "want string"),
        ({"files": {"../policy.md": "Text."}}, "../policy.md"),
        (
            {"config": "queue: {kafka: {bootstrap_servers: '${env:BROKERS}'}}", **EVERYTHING},
            "KEDA cannot expand",
        ),
    ],
)
def test_values_that_cannot_work_are_refused(render, values, message):
    with pytest.raises(AssertionError, match=message):
        render(**values)

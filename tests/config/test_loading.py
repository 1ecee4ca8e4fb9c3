import textwrap

import pytest
from pydantic import ValidationError

from evalproc.cli.setup import load_planner
from evalproc.config import Settings, load_settings
from evalproc.support.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8", newline="\n"):
        file = tmp_path / "evalproc.yaml"
        file.write_text(textwrap.dedent(text).lstrip("\n"), encoding, newline=newline)
        return file

    return write


def message_for(file):
    with pytest.raises(InputError) as caught:
        load_planner(file)
    return str(caught.value)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "rules:\njudges:\nexport:\n"])
def test_an_empty_config_is_the_defaults(write, text):
    settings = load_settings(write(text))
    assert settings.judges["default"].provider == "local"
    assert settings.receiver.grpc == "127.0.0.1:14317"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n")])
def test_yaml_as_people_type_it(write, encoding, newline):
    text = """
        x-shared: &shared
          sample_rate: 25 %
          priority: "10"
        rules:
          - {<<: *shared, name: no, match: {service: 1.10}}
          - <<: *shared
            name: größe
            priority: 3
            evaluators: hallucination, toxicity
        queue: {max_age: 1h30m}
    """
    settings = load_settings(write(text, encoding, newline))
    first, second = settings.rules
    assert (first.name, first.match, first.sample_rate, first.priority) == (
        "no",
        {"service": "1.10"},
        0.25,
        10,
    )
    assert (second.name, second.priority, second.evaluators) == ("größe", 3, ("hallucination", "toxicity"))
    assert settings.queue.max_age == 5400


def test_variables_expand_as_in_the_collector(write, monkeypatch):
    monkeypatch.setenv("HOST", "collector")
    monkeypatch.setenv("TRICKY", "a: b # ${env:HOST}")
    text = """
        export:
          endpoint: http://${env:HOST}:${env:PORT:-4317}
          file: ${env:FILE:-}
        contexts:
          price:
            text: $5, $${env:HOST}, ${TRICKY}
    """
    settings = load_settings(write(text))
    assert (settings.export.endpoint, settings.export.file) == ("http://collector:4317", None)
    assert settings.contexts["price"].text == "$5, ${env:HOST}, a: b # ${env:HOST}"


def test_only_a_key_may_come_from_an_unset_variable(write):
    judge = "judges:\n  default:\n    provider: openai\n    {}: ${{env:NOT_SET}}\n"
    assert load_settings(write(judge.format("api_key"))).judges["default"].api_key is None
    assert ":4: judges.default.base_url: the variable NOT_SET is not set" in message_for(
        write(judge.format("base_url"))
    )


def test_the_environment_overrides_the_file(write, monkeypatch):
    file = write("receiver: {grpc: '127.0.0.1:1', http: '127.0.0.1:2'}\njudges: {default: {provider: openai}}")
    monkeypatch.setenv("EVALPROC_RECEIVER__GRPC", "127.0.0.1:3")
    monkeypatch.setenv("EVALPROC_JUDGES__DEFAULT__MODEL", "mine")
    monkeypatch.setenv("EVALPROC_QUEUE__KAFKA__BOOTSTRAP_SERVERS", "broker:9092")
    monkeypatch.setenv("EVALPROC_RECEIVER_PORT", "tcp://10.0.0.1:14317")  # as Kubernetes sets for a Service
    settings = load_settings(file)
    assert (settings.receiver.grpc, settings.receiver.http) == ("127.0.0.1:3", "127.0.0.1:2")
    assert (settings.judges["default"].model, settings.queue_place) == ("mine", "broker:9092")
    monkeypatch.setenv("EVALPROC_RECEIVER__GRCP", "x")
    assert message_for(file).startswith(
        "EVALPROC_RECEIVER__GRCP: receiver.grcp: unknown key 'grcp'; did you mean 'grpc'?"
    )


def test_paths_start_at_the_files_folder(write, tmp_path):
    settings = load_settings(write("export: {file: out/scores.jsonl}"))
    assert settings.export.file == tmp_path / "out/scores.jsonl"
    assert settings.queue.sqlite.path == tmp_path / ".evalproc/queue.db"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log: {}\nrule: []", ":2: rule: unknown key 'rule'; did you mean 'rules'?"),
        ("rules:\n- name: a\n  sampel_rate: 1", ":3: rules[0].sampel_rate: unknown key 'sampel_rate'; did you mean 'sample_rate'?"),
        ("rules:\n- name: a\n  sample_rate: 25", ":3: rules[0].sample_rate: should be less than or equal to 1"),
        ("rules:\n- name: a\n  sample_rate: 0,25", ":3: rules[0].sample_rate: should be a valid number"),
        ("rules:\n  name: a", ":1: rules: expected a list"),
        ("rules:\n- match:\n    servce: a", ":3: rules[0].match.servce: unknown field 'servce'; did you mean 'service'?"),
        ("rules:\n- match:\n    app.tier: a", "did you mean 'attributes.app.tier'?"),
        ("rules:\n- match:\n    attribute.tier: a", "did you mean 'attributes.tier'?"),
        ("rules:\n- match:\n    model:\n      startswith: a", ":4: rules[0].match.model.startswith: unknown operator 'startswith'; did you mean 'starts_with'?"),
        ("rules:\n- match:\n    service:\n", ":3: rules[0].match.service: expected a value"),
        ("rules:\n- match:\n    any:\n    - cost: {gt: lots}", ":4: rules[0].match.any[0].cost.gt: expected a number"),
        ("rules:\n- match: {input_tokens: '>2000'}", "an operator such as {gt: 2000}"),
        ("rules:\n- match: {prompt: {regex: '(?=a)'}}", "RE2"),
        ("rules:\n- match: {cost: {between: [2, 1]}}", "expected [lowest, highest]"),
        ("rules:\n- match: {span_kind: clint}", "did you mean 'client'?"),
        ("rules:\n- evaluators:\n  - toxicity\n  - halucination", ":4: rules[0].evaluators[1]: unknown evaluator 'halucination'; did you mean 'hallucination'?"),
        ("rules:\n- evaluators: [relevance]", "the judge 'default' (local) cannot judge relevance"),
        ("rules:\n- contexts: [polcy]\ncontexts: {policy: {text: a}}", ":2: rules[0].contexts[0]: unknown context 'polcy'; did you mean 'policy'?"),
        ("rules:\n- judge: defualt", "did you mean 'default'?"),
        ("rules:\n- name: a\n- name: a", ":3: rules[1].name: another rule is also named 'a'"),
        ("contexts:\n  a: {file: missing.md}", ":2: contexts.a.file: "),
        ("contexts:\n  a: {text: a, file: b}", ":2: contexts.a: give exactly one of"),
        ("contexts:\n  a: {from: retreival}", "did you mean 'retrieval'?"),
        ("judges:\n  a: {provider: opnai}", ":2: judges.a.provider: unknown value 'opnai'; did you mean 'openai'?"),
        ("rules: []\nlog: {}\nrules: []", ":3: rules: duplicate key; it is also on line 1"),
        ("rules:\n\t- name: a", ":2: not valid YAML"),
        ("receiver:\n  grpc: 0.0.0.0:1", ":2: receiver.grpc: 0.0.0.0:1 is reachable from other machines"),
        ("worker:\n  http: ':1'", ":2: worker.http: 0.0.0.0:1 is reachable from other machines"),
        ("- a", ":1: expected keys and values"),
        ("a: &a [*a]", "nested more than 64 levels deep"),
        pytest.param("a: " + "[" * 10_000, "nested more than 64 levels deep", id="deep"),
    ],
)  # fmt: skip
def test_a_mistake_names_file_line_and_key(write, text, expected):
    file = write(text)
    message = message_for(file)
    assert message.startswith(str(file))
    assert expected in message
    assert "\n" not in message


def test_anchors_cannot_expand_without_end(write):
    levels = [f"x-{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 9)}]" for level in range(1, 12)]
    assert "expands to more than" in message_for(write("\n".join(["x-0: &l0 []", *levels])))


@pytest.mark.parametrize(
    "line", ["{provider: openai, api_key: [sk-SECRET]}", "{provider: openai, api_key: 'sk-SECRET}"]
)
def test_a_message_never_quotes_a_key(write, line):
    assert "SECRET" not in message_for(write(f"judges:\n  default: {line}"))


@pytest.mark.parametrize(
    "opened", ["auth: none", "auth: {token: abc}", "tls: {cert_file: a, key_file: b, client_ca_file: c}"]
)
def test_listening_beyond_loopback_needs_a_decision(write, opened):
    assert load_settings(write(f"receiver:\n  http: 0.0.0.0:1\n  {opened}")).receiver.http == "0.0.0.0:1"


@pytest.mark.parametrize(("flag", "is_on"), [("yes", True), ("On", True), ("true", True), ("no", False), ("0", False)])
def test_kafkas_tls_is_switched_like_any_flag(write, flag, is_on):
    kafka = load_settings(write(f"queue: {{kafka: {{bootstrap_servers: kafka, tls: {flag}}}}}")).queue.kafka
    assert (kafka.tls is not None) == is_on


def test_an_empty_variable_is_not_called_unset(write, monkeypatch):
    monkeypatch.setenv("BLANK", "")
    assert "the variable BLANK is empty" in message_for(write("export:\n  endpoint: ${env:BLANK}"))


@pytest.mark.parametrize(
    ("key", "value", "bound"),
    [
        ("receiver.max_connection_age", "300ms", "greater than or equal to 1"),
        ("receiver.max_connection_age", "2d", "less than or equal to 86400"),
        ("receiver.max_request_size", "0", "greater than 0"),
        ("receiver.max_request_size", "2GiB", "less than 2147483648"),
        ("queue.dead_retention", "0", "greater than or equal to 1"),
        ("queue.kafka.retention", "0s", "greater than or equal to 1"),
        ("queue.kafka.parts_retention", "0.5", "greater than or equal to 1"),
        ("queue.max_message_size", "1GiB", "less than or equal to 536870912"),
        ("queue.sqlite.max_size", "0B", "greater than 0"),
        ("queue.sqlite.max_dead_size", "0", "greater than 0"),
        ("log.summary_interval", "0", "greater than 0"),
    ],
)
def test_a_duration_or_size_keeps_to_its_own_bounds(write, key, value, bound):
    text = "".join(f"{'  ' * depth}{name}:\n" for depth, name in enumerate(key.split(".")))
    assert f"{key}: should be {bound}" in message_for(write(f"{text.rstrip()} {value}"))


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_a_duration_given_as_a_number_is_finite_and_not_negative(seconds):
    with pytest.raises(ValidationError):
        Settings.model_validate({"join": {"wait": seconds}})

"""App, Collector, receiver, queue, two workers, judge, Collector, file: all real but the judge."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from evalproc.read.otlp.wire import decode_logs
from tests.support.certificates import make_certificates
from tests.support.collector import Collector, exported_requests
from tests.support.judge_server import Answer
from tests.support.service import Service, json_lines, send, write_config
from tests.support.sink import flat_records
from tests.support.spans import llm_span, request
from tests.support.tools import free_port, wait_for

POLICY = "Refunds take five working days."
EVALUATORS = ["hallucination", "bias", "toxicity"]
CONTENT_ON = {
    "spans": {
        "OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "span_only",
    },
    "logs": {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true"},
}


def collector_config(receiver, exporters):
    """Every log record also goes to evalproc, its own scores included."""
    return {
        "receivers": {"otlp": {"protocols": receiver}},
        "exporters": exporters | {"file": {"path": "logs.jsonl", "flush_interval": "100ms"}},
        "service": {
            "pipelines": {
                "traces": {"receivers": ["otlp"], "exporters": list(exporters)},
                "logs": {"receivers": ["otlp"], "exporters": [*exporters, "file"]},
            }
        },
    }


def scores_in(folder):
    requests = [decode_logs(json.dumps(line).encode(), json=True) for line in exported_requests(folder / "logs.jsonl")]
    return [record for logs in requests for record in flat_records(logs) if "evalproc.result.id" in record]


@pytest.mark.parametrize("content_in", CONTENT_ON)
def test_each_call_gets_one_record_for_each_evaluator(tmp_path, queue_settings, judge, content_in):
    judge.script = lambda asked: Answer(scores={"hallucination": 0.9 if "question 3?" in asked.text else 0.1})
    collector_address = f"127.0.0.1:{free_port()}"
    config = write_config(
        tmp_path,
        {
            "queue": queue_settings,
            "judges": {"default": judge.settings("openai")},
            "contexts": {"policy": {"text": POLICY}},
            "rules": [{"name": "support", "match": {"service": "bot", "model": "judged"}, "contexts": ["policy"]}],
            "export": {"endpoint": f"http://{collector_address}"},
        },
    )
    questions = [("judged", f"question {number}?") for number in range(40)] + [("unmatched", "private?")] * 3
    with ExitStack() as stack:
        workers = [stack.enter_context(Service(config, "--role", "worker")) for _ in range(2)]
        receiver = stack.enter_context(Service(config, "--role", "receiver"))
        exporter = {"otlp_grpc": {"endpoint": receiver.grpc, "tls": {"insecure": True}}}
        stack.enter_context(Collector(tmp_path, collector_config({"grpc": {"endpoint": collector_address}}, exporter)))
        wait_for(
            lambda: all(worker.metric("evalproc_queue_partitions") for worker in workers),
            "both workers to join",
        )

        environment = {
            "OTEL_SERVICE_NAME": "bot",
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{collector_address}",
        }
        app = subprocess.run(
            [sys.executable, Path(__file__).with_name("app.py"), json.dumps(questions)],
            env=os.environ | environment | CONTENT_ON[content_in],
            capture_output=True,
            text=True,
        )
        assert app.returncode == 0, app.stderr
        wait_for(lambda: len(scores_in(tmp_path)) >= 120, "the scores")
        wait_for(lambda: receiver.metric("evalproc_spans_skipped_total", reason="no_rule") == 3, "the skips")
        assert receiver.metric("evalproc_spans_received_total") == 86
        assert receiver.metric("evalproc_spans_queued_total") == 40
        assert receiver.metric("evalproc_spans_skipped_total") == 46
        assert all(worker.metric("evalproc_jobs_finished_total") for worker in workers)
        assert [service.stop() for service in (receiver, *workers)] == [0, 0, 0]

    spans = [(ids["trace_id"], ids["span_id"]) for ids in json_lines(app.stdout)]
    scores = scores_in(tmp_path)
    assert Counter((score["trace_id"], score["span_id"], score["gen_ai.evaluation.name"]) for score in scores) == {
        (*ids, evaluator): 1 for ids in spans[:40] for evaluator in EVALUATORS
    }
    [failing] = [score for score in scores if score["gen_ai.evaluation.score.label"] == "fail"]
    assert (failing["trace_id"], failing["span_id"], failing["service.name"]) == (*spans[3], "bot")
    assert len(judge.requests) == 40
    assert all(POLICY in asked.text and "private" not in asked.text for asked in judge.requests)


@pytest.mark.parametrize(("exporter", "protocol"), [("otlp_grpc", "grpc"), ("otlp_http", "http/protobuf")])
def test_mutual_tls_and_a_token_in_both_directions(tmp_path, exporter, protocol):
    files = {name: str(file) for name, file in vars(make_certificates(tmp_path / "tls")).items()}
    server = {
        "cert_file": files["server_cert_file"],
        "key_file": files["server_key_file"],
        "client_ca_file": files["ca_file"],
    }
    client = {
        "cert_file": files["client_cert_file"],
        "key_file": files["client_key_file"],
        "ca_file": files["ca_file"],
    }
    transport = protocol.partition("/")[0]
    secure_address, app_address = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    config = {
        "receiver": {"tls": server, "auth": {"token": "open-sesame"}},
        "export": {
            "endpoint": f"https://{secure_address}",
            "protocol": protocol,
            "tls": client,
            "mode": "events",
        },
    }
    with Service(write_config(tmp_path, config)) as service:
        to_evalproc = {
            "endpoint": f"https://{service.ready[transport]}",
            "tls": client,
            "headers": {"Authorization": "Bearer open-sesame"},
        }
        collector = collector_config({transport: {"endpoint": secure_address, "tls": server}}, {exporter: to_evalproc})
        collector["receivers"]["otlp/app"] = {"protocols": {"grpc": {"endpoint": app_address}}}
        collector["service"]["pipelines"]["traces"]["receivers"] = ["otlp/app"]
        with Collector(tmp_path, collector):
            span = llm_span()
            send(app_address, request([span]))
            scores = wait_for(lambda: scores_in(tmp_path), "the scores")
    assert {score["span_id"] for score in scores} == {span.span_id.hex()}

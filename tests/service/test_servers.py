import gzip
import json
import socket

import cramjam
import grpc
import httpx
import pytest
from google.rpc.error_details_pb2 import RetryInfo
from google.rpc.status_pb2 import Status
from grpc_health.v1 import health_pb2, health_pb2_grpc
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from tests.support import oversized
from tests.support.collector import Collector
from tests.support.judge_server import JudgeServer
from tests.support.service import Service, run, send, write_config
from tests.support.spans import llm_span, messages, request, span
from tests.support.tools import free_port, require, wait_for

PROTOBUF = {"Content-Type": "application/x-protobuf"}
JSON = {"Content-Type": "application/json"}
EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Under a cap of 1 GB, so that a request which takes more ends the process."""
    capped = [require("prlimit", "to cap memory"), oversized.MEMORY_CAP]
    with JudgeServer() as judge:
        config = write_config(tmp_path_factory.mktemp("servers"), {"judges": {"default": judge.settings("openai")}})
        with Service(config, launcher=capped) as running:
            yield running


def post(service, body, headers=PROTOBUF, path="/v1/traces"):
    return httpx.post(service.url + path, content=body, headers=headers, timeout=60)


def wait_for_scores(service, span_id):
    return wait_for(lambda: [record for record in service.records() if record["span_id"] == span_id.hex()], "scores")


def assert_still_works(service):
    good = llm_span()
    service.send(request([good]))
    wait_for_scores(service, good.span_id)


def grpc_error(call):
    with pytest.raises(grpc.RpcError) as caught:
        call()
    return caught.value


def test_grpc_takes_a_large_gzip_batch_and_reports_health(service):
    good = llm_span()
    padding = [span(attributes={"padding": "x" * 2**20}) for _ in range(60)]
    reply = service.send(request([*padding, good]), compression=grpc.Compression.Gzip)
    assert not reply.HasField("partial_success")
    wait_for_scores(service, good.span_id)
    with grpc.insecure_channel(service.grpc) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING


def test_deflate_and_gzip_in_several_members_are_taken(service):
    over_grpc, over_http = llm_span(prompt="Why? " * 100), llm_span()
    service.send(request([over_grpc]), compression=grpc.Compression.Deflate)
    body = request([over_http]).SerializeToString()
    zipped = PROTOBUF | {"Content-Encoding": "gzip"}
    assert post(service, gzip.compress(body[:50]) + gzip.compress(body[50:]), zipped).status_code == 200
    assert post(service, gzip.compress(body)[:-9], zipped).status_code == 400
    wait_for_scores(service, over_grpc.span_id)
    wait_for_scores(service, over_http.span_id)


def through_a_collector(folder, exporters, call):
    address = f"127.0.0.1:{free_port()}"
    pipeline = {"receivers": ["otlp"], "exporters": list(exporters)}
    receivers = {"otlp": {"protocols": {"grpc": {"endpoint": address}}}}
    with Collector(
        folder, {"receivers": receivers, "exporters": exporters, "service": {"pipelines": {"traces": pipeline}}}
    ):
        send(address, request([call]))


def test_http_takes_every_compression_that_the_collector_has(service, tmp_path):
    kinds = ("gzip", "zlib", "deflate", "zstd", "snappy", "lz4")
    exporters = {f"otlp_http/{kind}": {"endpoint": service.url, "compression": kind} for kind in kinds}
    before = service.metric("evalproc_spans_received_total")
    through_a_collector(tmp_path, exporters, llm_span())
    wait_for(lambda: service.metric("evalproc_spans_received_total") == before + len(kinds), "a span in each")


def test_a_compression_that_grpc_lacks_is_counted_and_named(service, tmp_path):
    exporter = {"endpoint": service.grpc, "tls": {"insecure": True}, "compression": "zstd"}
    through_a_collector(tmp_path, {"otlp_grpc": exporter}, llm_span())
    wait_for(lambda: service.metric("evalproc_requests_refused_total", reason="unread"), "the count")
    assert "zstd or Snappy" in service.log_file.read_text()


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("zstd", cramjam.zstd.compress),
        ("snappy", cramjam.snappy.compress_raw),
        ("x-snappy-framed", cramjam.snappy.compress),
        ("lz4", cramjam.lz4.compress),
    ],
)
def test_no_compression_gets_past_the_size_limit(service, encoding, compress):
    headers = PROTOBUF | {"Content-Encoding": encoding}
    assert post(service, bytes(compress(bytes(65 * 2**20))), headers).status_code == 413
    body = bytes(compress(request([llm_span()]).SerializeToString()))
    assert [post(service, sent, headers).status_code for sent in (body, body[:-9])] == [200, 400]


def test_a_grpc_connection_is_ended_after_its_maximum_age(tmp_path):
    config = write_config(tmp_path, {"receiver": {"max_connection_age": "1s"}})
    with Service(config, "--role", "receiver") as service, grpc.insecure_channel(service.grpc) as channel:
        states = []
        channel.unary_unary(EXPORT)(b"")
        channel.subscribe(states.append)
        wait_for(lambda: states and states[-1] is not grpc.ChannelConnectivity.READY, "the connection to end")
        channel.unsubscribe(states.append)
        assert channel.unary_unary(EXPORT)(b"") == b""


def test_an_empty_request_succeeds(service):
    assert service.send(ExportTraceServiceRequest()) == ExportTraceServiceResponse()
    assert post(service, b"").status_code == 200
    assert post(service, b"{}", JSON, "/v1/logs").json() == {}


def test_http_takes_json_with_hex_ids(service):
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": messages(("user", "Hi?")),
        "gen_ai.output.messages": messages(("assistant", "Hello.")),
    }
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    spans = [{"traceId": "AB" * 16, "spanId": "cd" * 8, "attributes": listed, "unknown": 1}]
    body = gzip.compress(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode())
    reply = post(service, body, {"Content-Type": "application/json; charset=utf-8", "Content-Encoding": "gzip"})
    assert (reply.status_code, reply.headers["Content-Type"], reply.json()) == (200, "application/json", {})
    assert wait_for_scores(service, b"\xcd" * 8)[0]["trace_id"] == "ab" * 16


def test_a_20_mb_answer_or_a_bad_span_does_not_cost_its_batch(service):
    good = llm_span()
    spans = [oversized.span_with_20_mb_answer(), llm_span(span_id=b"short"), good]
    reply = post(service, request(spans).SerializeToString())
    partial = ExportTraceServiceResponse.FromString(reply.content).partial_success
    assert (reply.status_code, partial.rejected_spans, partial.error_message) == (
        200,
        2,
        "1 unreadable, 1 too_large",
    )
    wait_for_scores(service, good.span_id)


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"\xff\xff\xff", PROTOBUF, 400),
        (b"not gzip", PROTOBUF | {"Content-Encoding": "gzip"}, 400),
        (b"", PROTOBUF | {"Content-Encoding": "br"}, 415),
        (b"not zstd", PROTOBUF | {"Content-Encoding": "zstd"}, 400),
        (b"\x08not snappy", PROTOBUF | {"Content-Encoding": "snappy"}, 400),
        (b"", PROTOBUF | {"Host": "rebound.test"}, 403),
        (b"", PROTOBUF | {"Origin": "https://page.test"}, 403),
    ],
)
def test_an_http_refusal_is_a_status_message(service, body, headers, status):
    reply = post(service, body, headers)
    assert reply.status_code == status
    assert Status.FromString(reply.content).message


def test_a_form_that_a_web_page_could_post_is_refused(service):
    assert post(service, b"{}", {"Content-Type": "text/plain"}).status_code == 415


def test_undecodable_grpc_is_invalid(service):
    with grpc.insecure_channel(service.grpc) as channel:
        assert (
            grpc_error(lambda: channel.unary_unary(EXPORT)(b"\xff\xff\xff")).code() == grpc.StatusCode.INVALID_ARGUMENT
        )


def test_deep_json_is_refused(service):
    assert post(service, oversized.deep_json(), JSON).status_code == 400
    assert_still_works(service)


def test_a_gzip_bomb_is_refused_over_http(service):
    assert post(service, oversized.gzip_bomb(), PROTOBUF | {"Content-Encoding": "gzip"}).status_code == 413
    assert_still_works(service)


def test_a_gzip_bomb_is_refused_over_grpc(service):
    with grpc.insecure_channel(service.grpc, compression=grpc.Compression.Gzip) as channel:
        error = grpc_error(lambda: channel.unary_unary(EXPORT)(bytes(2**30)))
    assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert_still_works(service)


def test_a_token_guards_everything_but_the_probes(tmp_path):
    with Service(write_config(tmp_path, {"receiver": {"auth": {"token": "sesame"}}}), "--role", "receiver") as service:
        for header in ("", "Bearer wrong", "Basic sesame"):
            error = grpc_error(lambda header=header: service.send(request([]), metadata=[("authorization", header)]))
            assert error.code() == grpc.StatusCode.UNAUTHENTICATED
            for path in ("/v1/traces", "/v1/logs", "/v1/evaluate"):
                assert post(service, b"", PROTOBUF | {"Authorization": header}, path).status_code == 401
        service.send(request([]), metadata=[("authorization", "Bearer sesame")])
        assert post(service, b"", PROTOBUF | {"Authorization": "bearer sesame"}).status_code == 200
        assert [httpx.get(service.url + path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [
            200,
            200,
            401,
        ]
    assert "sesame" not in service.log_file.read_text()


def test_too_many_requests_are_refused_for_a_retry(tmp_path):
    config = write_config(tmp_path, {"receiver": {"max_concurrent_requests": 1}})
    with (
        Service(config, "--role", "receiver") as service,
        socket.create_connection(service.ready["http"].split(":")) as slow,
    ):
        slow.sendall(
            b"POST /v1/traces HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Type: application/json\r\nContent-Length: 2\r\n\r\n"
        )
        wait_for(lambda: post(service, b"").headers.get("Retry-After") == "2", "a refusal")
        slow.sendall(b"{}")
        assert b"200 OK" in slow.recv(100)
        assert post(service, b"").status_code == 200


def test_spans_are_refused_for_a_retry_until_the_queue_is_up(tmp_path):
    service = Service(write_config(tmp_path, {"queue": {"kafka": {"bootstrap_servers": "127.0.0.1:1"}}})).start()
    try:
        listening = service.wait_for_log("listening")
        service.grpc, service.url = listening["grpc"], f"http://{listening['http']}"
        error = grpc_error(lambda: service.send(request([llm_span()])))
        status = Status.FromString(dict(error.trailing_metadata())["grpc-status-details-bin"])
        assert error.code() == grpc.StatusCode.UNAVAILABLE
        assert status.details[0].Is(RetryInfo.DESCRIPTOR)
        assert post(service, b"").status_code == 503
        assert [httpx.get(service.url + path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        assert service.stop() == 0
    finally:
        service.kill()


@pytest.mark.parametrize("port", ["grpc", "http"])
def test_a_port_in_use_is_reported(service, tmp_path, port):
    second = run("serve", "-c", write_config(tmp_path, {"receiver": {port: service.ready[port]}}))
    assert second.returncode == 2
    assert f"{service.ready[port]}; is it in use?" in second.stderr


def test_it_refuses_to_send_its_scores_to_itself(tmp_path):
    done = run("serve", cwd=tmp_path, env={"OTEL_EXPORTER_OTLP_ENDPOINT": "http://localhost:14317"})
    assert done.returncode == 2
    assert "evalproc's own receiver" in done.stderr

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import grpc
import pytest

from tests.faults.calls import calls, records_of, send_calls, wait_for_metric, wait_for_scores
from tests.support.judge_server import Answer
from tests.support.spans import request
from tests.support.tools import wait_for

COLLECTOR_TIMEOUT = 5


def refusal(service, spans):
    """The status with which the service refuses these spans, or None."""
    try:
        service.send(request(spans), timeout=COLLECTOR_TIMEOUT)
    except grpc.RpcError as error:
        assert "parcel" not in error.details()
        return error.code()
    return None


def assert_unavailable(service):
    assert refusal(service, calls(20, system="x" * 20_000)) == grpc.StatusCode.UNAVAILABLE
    wait_for(lambda: service.probe("/readyz").status_code == 503, "/readyz to fail")
    assert service.probe("/healthz").status_code == 200


def assert_recovers(service, sink, acknowledged):
    wait_for(lambda: service.probe("/readyz").status_code == 200, "/readyz to pass")
    spans = calls(5)
    wait_for(lambda: not refusal(service, spans), "spans to be taken")
    wait_for_scores(sink, acknowledged + spans)


def test_kafka_goes_away_and_comes_back(services, judge, sink, restartable_kafka):
    judge.script = lambda _: Answer(fault="quota")
    service = services.start(queue={"kafka": restartable_kafka.settings(partitions=2)})
    leaver = services.another()
    acknowledged = send_calls(service, 20)
    restartable_kafka.stop(kill=True)
    try:
        leaver.process.terminate()
        assert_unavailable(service)
        assert leaver.process.wait(60) == 0
    finally:
        restartable_kafka.start()
    judge.script = None
    assert_recovers(service, sink, acknowledged)


@pytest.fixture
def on_a_small_disk(tmp_path):
    """A launcher that gives its process an 8 MB file system of its own at `disk`."""
    (disk := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=8m none "$0" && exec "$@"'
    launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(disk)]
    with suppress(FileNotFoundError):
        if subprocess.run([*launcher, "true"], capture_output=True).returncode == 0:
            return launcher
    return pytest.skip("no private mounts here; test_random.py stands in a limit on file size")


def test_a_full_disk(services, judge, sink, tmp_path, on_a_small_disk):
    judge.script = lambda _: Answer(fault="quota")
    service = services.start(queue={"sqlite": {"path": "disk/queue.db"}}, launcher=on_a_small_disk)
    acknowledged = send_calls(service, 20)
    ballast = Path(f"/proc/{service.process.pid}/root{tmp_path}/disk/ballast")
    with pytest.raises(OSError, match="No space left"):
        ballast.write_bytes(bytes(8 * 2**20))
    assert_unavailable(service)
    assert "full" in service.wait_for_log("the queue is unavailable")["cause"]
    judge.script = None
    wait_for_scores(sink, acknowledged)
    ballast.unlink()
    assert_recovers(service, sink, acknowledged)


def test_the_size_limit_refuses_spans_until_the_backlog_is_done(services, judge, sink, tmp_path):
    judge.script = lambda _: Answer(fault="quota")
    service = services.start(queue={"sqlite": {"path": "queue.db", "max_size": "1MiB"}})
    acknowledged = send_calls(service, 100, system=os.urandom(10_000).hex(" ", 2))
    assert_unavailable(service)
    judge.script = None
    assert_recovers(service, sink, acknowledged)
    wait_for(lambda: (tmp_path / "queue.db").stat().st_size < 2**19, "the file to shrink")


def test_stale_jobs_expire_in_hand_and_in_the_queue(services, judge, sink):
    judge.script = lambda _: Answer(fault="rate_limit", retry_after=1)
    service = services.start(queue={"max_age": 2}, judges={"default": judge.settings("openai", max_concurrency=1)})
    stale = send_calls(service, 100)
    wait_for_metric(service, "jobs_finished_total", 100, result="expired")
    judge.script = None
    wait_for(lambda: records_of(sink, send_calls(service, 1)) or sink.records, "a fresh call's records")
    assert records_of(sink, stale) == []


def test_jobs_of_a_judge_that_was_renamed_are_reported_and_can_be_moved(services, judge, sink):
    receiver = services.start(role="receiver", judges={"default": judge.settings("openai")})
    acknowledged = send_calls(receiver, 5)
    receiver.kill()
    service = services.start(judges={"renamed": judge.settings("openai")})
    warning = service.wait_for_log("a lane has jobs and no judge")
    assert (warning["lane"], warning["jobs"]) == ("jobs.default", 5)
    assert service.queue("replay", "--lane", "jobs.default", "--judge", "renamed")[0]["replayed"] == 5
    wait_for_scores(sink, acknowledged)

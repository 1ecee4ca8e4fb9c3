"""Sends calls to real processes while seeded faults strike them."""

import asyncio
import itertools
import os
import random
import resource
import sqlite3
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partialmethod

import grpc

from tests.faults.calls import calls, move_text_to_logs
from tests.faults.ledger import PATIENCE, Ledger
from tests.queue.support import LANE, admin_of
from tests.support.judge_server import Answer, JudgeServer
from tests.support.service import Service, write_config
from tests.support.sink import BAD_DATA, BROKEN, DOWN, LOGIN_PAGE, THROTTLED, Sink
from tests.support.spans import request
from tests.support.tools import wait_for

PROCESS_FAULTS = ("kill_receiver", "kill_worker", "worker_joins", "worker_leaves")
JUDGE_FAULTS = (
    *("judge_down", "rate_limit", "quota", "bad_key", "server_error"),
    *("judge_html", "judge_bad_request", "judge_error_inside", "judge_hangs"),
)
SINK_FAULTS = ("sink_down", "sink_throttled", "sink_html", "sink_broken", "sink_bad_request")
QUEUE_FAULTS = {
    "sqlite": ("disk_full", "file_deleted", "page_damaged"),
    "kafka": ("kill_broker", "kill_broker", "kill_broker", "topic_deleted"),
}

JUDGE_DELAY, JUDGE_TIMEOUT = 0.1, 5
BROKER_DOWNTIME = 6  # long enough for its partitions to get new leaders
CALLS_PER_LOG_BORNE, CALLS_PER_POISON = 10, 250
POISONS = {"This answer spoils every reply.": "malformed", "Moderation refuses this answer.": "flagged"}


def every_fault(backend):
    return (*PROCESS_FAULTS, *JUDGE_FAULTS, *SINK_FAULTS, *QUEUE_FAULTS[backend])


def send_until_acknowledged(send, message):
    """As the Collector does."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return send(message, timeout=5)
        except grpc.RpcError as error:
            passing = error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
            if not passing or time.monotonic() > deadline:
                raise
            time.sleep(0.2)


class LenientJudge(JudgeServer):
    """Does not hold each request to the real API's rules, which would slow a long run."""

    def _refusal(self, asked):
        return None


class Driver:
    """On Kafka if it is given brokers, which it may kill. Each public method but `run` is a fault."""

    def __init__(self, folder, seed, kafka=None, *, batch=50, on_fault=lambda fault, ledger: None):
        self._folder, self._kafka, self._batch, self._on_fault = folder, kafka, batch, on_fault
        self._chance = random.Random(seed)
        self._ledger = Ledger()
        self._figures = self._ledger.figures
        self._judge_fault = self._sink_fault = None
        self._brokers = itertools.cycle(getattr(kafka, "brokers", [kafka]))
        self._protocols = itertools.cycle(["grpc", "http/protobuf"])
        self._poisons = itertools.cycle(POISONS)
        self._file = folder / ".evalproc" / "queue.db"
        self._sending, self._receiving = threading.Lock(), threading.Lock()
        self._stack = ExitStack()
        self._ended = False

    def run(self, call_count, faults, passes=1):
        """Every pass has each fault once, in a new order, and each fault strikes amid its share of the calls."""
        order = [fault for _ in range(passes) for fault in self._chance.sample(faults, len(faults))]
        batches, ledger, started = range(call_count // self._batch), self._ledger, time.monotonic()
        assert len(batches) >= len(order), f"these faults need at least {len(order) * self._batch} calls"
        with self._stack:
            self._start_all()
            sender = self._stack.enter_context(ThreadPoolExecutor(1))
            self._stack.callback(setattr, self, "_ended", True)
            for turn, fault in enumerate(order):
                earlier, asked = len(ledger.acknowledged), self._figures.judge_requests
                sending = sender.submit(self._send, batches[turn :: len(order)])
                self._wait_for_more_requests_than(asked)
                self._on_fault(fault, ledger)
                getattr(self, fault)()
                self._figures.faults += 1
                sending.result()
                ledger.wait_for_records_of(earlier)  # so that faults meet workers that are at work
            ledger.wait_for_records_of(len(ledger.acknowledged))
            self._stop_all()
        self._figures.seconds = round(time.monotonic() - started)
        return ledger.sum_up()

    def kill_receiver(self):
        self._receiver.kill()
        self._receiver = self._start("receiver")

    def kill_worker(self):
        self._pick_worker().kill()
        self.worker_joins()

    def worker_joins(self):
        protocol = next(self._protocols)
        export = {f"EVALPROC_EXPORT__{name.upper()}": value for name, value in self._sink.settings(protocol).items()}
        self._workers.append(self._start("worker", export))

    def worker_leaves(self):
        assert self._pick_worker().stop() == 0

    def kill_broker(self):
        """Each in its turn."""
        broker = next(self._brokers)
        broker.stop(kill=True)
        time.sleep(0 if broker is self._kafka else BROKER_DOWNTIME)
        broker.start()

    def topic_deleted(self):
        """What a topic holds goes with it, so this waits for an empty one. The workers stay at their old offsets."""

        async def delete():
            async with admin_of(self._kafka.bootstrap_servers) as admin:
                reply = await admin.delete_topics([f"{self._queue['kafka']['topic_prefix']}.{LANE}"], 30_000)
                assert [code for _, code in reply.topic_error_codes] == [0]

        with self._sending:
            self._ledger.wait_for_records_of(len(self._ledger.acknowledged))
            asyncio.run(delete())
            time.sleep(1)  # until every broker knows

    def disk_full(self):
        """No process can write to any file: the queue's, or its own log."""
        self._limit_files(0)
        self._last_a_while()
        self._limit_files(resource.RLIM_INFINITY)

    def file_deleted(self):
        self._file.unlink()
        wait_for(self._file.exists, "the queue's file to be made again")

    def page_damaged(self):
        """One that holds no message, since those would be lost for good. Every read of a lane goes through it."""
        with closing(sqlite3.connect(self._file)) as database:
            query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name LIKE '%index_lanes%'"
            [(page, size)] = database.execute(query)
        with self._file.open("r+b") as file:

            def rebuilt():  # again and again, since a checkpoint may write the page anew
                os.pwrite(file.fileno(), bytes(size), (page - 1) * size)
                return self._file.stat().st_ino != os.fstat(file.fileno()).st_ino

            wait_for(rebuilt, "the queue's file to be rebuilt")

    def judge_down(self):
        self._judge.stop()
        self._last_a_while()
        self._judge.start()

    def _refuse(self, judge=None, sink=None):
        self._judge_fault, self._sink_fault = judge, sink
        self._last_a_while()
        self._judge_fault = self._sink_fault = None

    rate_limit = partialmethod(_refuse, judge=Answer(fault="rate_limit", retry_after=1))
    quota = partialmethod(_refuse, judge=Answer(fault="quota"))
    bad_key = partialmethod(_refuse, judge=Answer(fault="bad_key"))
    server_error = partialmethod(_refuse, judge=Answer(fault="server_error"))
    judge_html = partialmethod(_refuse, judge=Answer(fault="not_json"))
    judge_bad_request = partialmethod(_refuse, judge=Answer(fault="bad_request"))
    judge_error_inside = partialmethod(_refuse, judge=Answer(fault="error_inside"))
    judge_hangs = partialmethod(_refuse, judge=Answer(fault="hang"))
    sink_down = partialmethod(_refuse, sink=DOWN)
    sink_throttled = partialmethod(_refuse, sink=THROTTLED)
    sink_html = partialmethod(_refuse, sink=LOGIN_PAGE)
    sink_broken = partialmethod(_refuse, sink=BROKEN)
    sink_bad_request = partialmethod(_refuse, sink=BAD_DATA)

    def _wait_for_more_requests_than(self, count):
        wait_for(lambda: self._figures.judge_requests > count, "a judge request", PATIENCE)
        time.sleep(self._chance.uniform(0, JUDGE_DELAY))

    def _last_a_while(self):
        time.sleep(self._chance.uniform(0.3, 1.2))

    def _limit_files(self, size):
        for service in (self._receiver, *self._workers):
            resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def _pick_worker(self):
        return self._workers.pop(self._chance.randrange(len(self._workers)))

    def _start(self, role, env=None):
        return self._stack.enter_context(Service(self._config, "--role", role, env=env))

    def _start_all(self):
        self._judge = self._stack.enter_context(LenientJudge(self._answer))
        self._sink = self._stack.enter_context(Sink())
        self._sink.fault = self._receive
        # A long run would fill the memory.
        self._judge.requests = self._sink.attempts = self._sink.records = deque(maxlen=0)
        self._queue = {"kafka": self._kafka.settings()} if self._kafka else {}
        judges = {"default": self._judge.settings("openai", timeout=JUDGE_TIMEOUT)}
        self._config = write_config(
            self._folder, {"queue": self._queue, "judges": judges, "export": self._sink.settings()}
        )
        self._receiver, self._workers = self._start("receiver"), []
        self.worker_joins()
        self.worker_joins()

    def _stop_all(self):
        """With the lane empty, so that every repeat has come."""
        wait_for(lambda: not self._receiver.backlog(LANE), "an empty lane")
        assert {service.stop() for service in (self._receiver, *self._workers)} == {0}

    def _send(self, batch_numbers):
        for number in batch_numbers:
            poisoned = sum(n % CALLS_PER_POISON == 0 for n in range(number * self._batch, (number + 1) * self._batch))
            spans = calls(self._batch - poisoned)
            spans += [call for _ in range(poisoned) for call in calls(1, answer=next(self._poisons))]
            logs = move_text_to_logs(spans[: self._batch // CALLS_PER_LOG_BORNE])
            with self._sending:
                send_until_acknowledged(self._send_once, logs)
                send_until_acknowledged(self._send_once, request(spans))
                self._ledger.acknowledged += [span.span_id.hex() for span in spans]
            self._figures.poison += poisoned
            time.sleep(0.02)

    def _send_once(self, message, **options):
        assert not self._ended
        self._receiver.send(message, **options)

    def _answer(self, asked):
        self._figures.judge_requests += 1
        self._figures.judge_replies += not self._judge_fault
        poison = next((fault for text, fault in POISONS.items() if text in asked.text), None)
        return self._judge_fault or Answer(delay=JUDGE_DELAY, fault=poison)

    def _receive(self, records):
        if fault := self._sink_fault:
            return fault
        with self._receiving:
            self._ledger.enter(records)
        return None

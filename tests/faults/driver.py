"""Sends calls to real processes while seeded faults strike them, and holds the records against the calls."""

import random
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partialmethod

import grpc

from tests.faults.calls import EVALUATORS, NAME, RESULT_ID, SCORE, calls, move_text_to_logs
from tests.support.judge_server import Answer, JudgeServer
from tests.support.service import Service, write_config
from tests.support.sink import DOWN, THROTTLED, Sink
from tests.support.spans import request
from tests.support.tools import wait_for

PROCESS_FAULTS = ("kill_receiver", "kill_worker", "worker_joins", "worker_leaves")
OUTAGES = ("judge_down", "rate_limit", "quota", "bad_key", "server_error", "sink_down", "sink_throttled")
QUEUE_FAULT = {"sqlite": "disk_full", "kafka": "kafka_restart"}

JUDGE_DELAY = 0.2
BATCH = 50
LOG_BORNE_IN_BATCH = 5
POISON, BATCHES_PER_POISON = "This answer spoils every reply.", 5
PATIENCE = 120  # seconds with no new record, after which the missing ones count as lost


def every_fault(backend):
    return (*PROCESS_FAULTS, *OUTAGES, QUEUE_FAULT[backend])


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


@dataclass
class Figures:
    faults: int = 0
    acknowledged: int = 0  # calls
    lost: int = 0  # pairs of call and evaluator that have no record
    repeats: int = 0  # records that came again
    repeats_with_another_id: int = 0
    poison: int = 0  # calls to which the judge never gives a usable reply
    failed: int = 0  # calls that ended in error records
    judge_requests: int = 0
    judge_replies: int = 0  # with status 200, and so paid for


class Driver:
    """On Kafka if it is given a broker, which it may restart. Each public method but `run` is a fault."""

    def __init__(self, folder, seed, kafka=None):
        self._folder, self._kafka = folder, kafka
        self._chance = random.Random(seed)
        self._figures = Figures()
        self._judge_fault = self._sink_fault = None
        self._acknowledged, self._failed, self._result_ids = [], set(), {}
        self._stack = ExitStack()
        self._ended = False

    def run(self, call_count, faults, passes=1):
        """Every pass has each fault once, in a new order, and each fault strikes amid its share of the calls."""
        order = [fault for _ in range(passes) for fault in self._chance.sample(faults, len(faults))]
        batches = range(call_count // BATCH)
        assert len(batches) >= len(order), f"these faults need at least {len(order) * BATCH} calls"
        with self._stack:
            self._start_all()
            sender = self._stack.enter_context(ThreadPoolExecutor(1))
            self._stack.callback(setattr, self, "_ended", True)
            for turn, fault in enumerate(order):
                earlier, asked = len(self._acknowledged), self._figures.judge_requests
                sending = sender.submit(self._send, batches[turn :: len(order)])
                self._wait_for_more_requests_than(asked)
                getattr(self, fault)()
                self._figures.faults += 1
                sending.result()
                self._catch_up(earlier)
            self._catch_up(len(self._acknowledged))
            self._stop_all()
        return self._sum_up()

    def kill_receiver(self):
        self._receiver.kill()
        self._receiver = self._start("receiver")

    def kill_worker(self):
        self._pick_worker().kill()
        self.worker_joins()

    def worker_joins(self):
        self._workers.append(self._start("worker"))

    def worker_leaves(self):
        assert self._pick_worker().stop() == 0

    def kafka_restart(self):
        self._kafka.restart(kill=self._chance.random() < 0.5)

    def disk_full(self):
        """No process can write to any file: the queue's, or its own log."""
        self._limit_files(0)
        self._last_a_while()
        self._limit_files(resource.RLIM_INFINITY)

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
    sink_down = partialmethod(_refuse, sink=DOWN)
    sink_throttled = partialmethod(_refuse, sink=THROTTLED)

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

    def _start(self, role):
        return self._stack.enter_context(Service(self._config, "--role", role))

    def _start_all(self):
        self._judge = self._stack.enter_context(JudgeServer(self._answer))
        self._sink = self._stack.enter_context(Sink())
        self._sink.fault = self._receive
        config = {
            "queue": {"kafka": self._kafka.settings()} if self._kafka else {},
            "judges": {"default": self._judge.settings("openai")},
            "export": self._sink.settings(),
        }
        self._config = write_config(self._folder, config)
        self._receiver = self._start("receiver")
        self._workers = [self._start("worker"), self._start("worker")]

    def _stop_all(self):
        """With the lane empty, so that every repeat has come."""
        wait_for(lambda: not self._receiver.backlog("jobs.default"), "an empty lane")
        assert {service.stop() for service in (self._receiver, *self._workers)} == {0}

    def _send(self, batch_numbers):
        for number in batch_numbers:
            poisoned = number % BATCHES_PER_POISON == 0
            spans = calls(BATCH - poisoned) + calls(poisoned, answer=POISON)
            send_until_acknowledged(self._send_once, move_text_to_logs(spans[:LOG_BORNE_IN_BATCH]))
            send_until_acknowledged(self._send_once, request(spans))
            self._acknowledged += [span.span_id.hex() for span in spans]
            self._figures.poison += poisoned
            time.sleep(0.02)

    def _send_once(self, message, **options):
        assert not self._ended
        self._receiver.send(message, **options)

    def _answer(self, asked):
        self._judge.requests.clear()  # a long run would fill the memory
        self._figures.judge_requests += 1
        self._figures.judge_replies += not self._judge_fault
        return self._judge_fault or Answer(delay=JUDGE_DELAY, fault="malformed" if POISON in asked.text else None)

    def _receive(self, records):
        self._sink.attempts.clear()
        self._sink.records.clear()
        if fault := self._sink_fault:
            return fault
        for record in records:
            pair = record["span_id"], record[NAME]
            self._figures.repeats += pair in self._result_ids
            first_id = self._result_ids.setdefault(pair, record[RESULT_ID])
            self._figures.repeats_with_another_id += first_id != record[RESULT_ID]
            if SCORE not in record:
                self._failed.add(record["span_id"])
        return None

    def _catch_up(self, call_count):
        """So that faults meet workers that are at work, and do not all pass while the first calls wait."""
        seen, deadline = -1, 0
        while len(self._result_ids) < call_count * len(EVALUATORS):
            if len(self._result_ids) > seen:
                seen, deadline = len(self._result_ids), time.monotonic() + PATIENCE
            elif time.monotonic() > deadline:
                return
            time.sleep(0.05)

    def _sum_up(self):
        figures = self._figures
        figures.acknowledged, figures.failed = len(self._acknowledged), len(self._failed)
        figures.lost = sum(
            (span_id, name) not in self._result_ids for span_id in self._acknowledged for name in EVALUATORS
        )
        return figures

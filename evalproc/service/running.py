"""The service: starts its stages in order, and stops them in reverse."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import structlog

from evalproc.config import Settings
from evalproc.config.serving import host_and_port, is_loopback
from evalproc.emit.destination import destination
from evalproc.emit.emitter import Emitter
from evalproc.emit.sinks import open_sinks
from evalproc.evaluators.checks import Checks
from evalproc.judges.evaluation import Evaluation
from evalproc.queue import open_queue
from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import judge_lane
from evalproc.rules.coverage import coverage
from evalproc.rules.planner import Planner
from evalproc.service.activity_log import log_summaries
from evalproc.service.api.handlers import Api
from evalproc.service.api.judge_choice import JudgeChoice
from evalproc.service.api.routes import api_routes
from evalproc.service.backlog import watch_backlog
from evalproc.service.intake.admission import Admission
from evalproc.service.intake.lanes import intake_loops
from evalproc.service.loops import Loop, Loops
from evalproc.service.metrics import MetricsPublisher
from evalproc.service.reloading import Reloader
from evalproc.service.servers.export import Export
from evalproc.service.servers.grpc_server import GrpcServer
from evalproc.service.servers.http_server import HttpServer, otlp_routes, status_routes
from evalproc.service.workers.handler import Handler
from evalproc.service.workers.lane import LaneWorker
from evalproc.support.errors import InputError
from evalproc.support.heartbeats import Pulses

ProcessRole = Literal["all", "receiver", "worker"]

REQUEST_GRACE = 5.0
READINESS_INTERVAL = 1.0
# A worker must not take the receiver's port when both run on one host with one config.
WORKER_ADDRESSES = ("127.0.0.1:14319", "127.0.0.1:0")

log = structlog.get_logger()


class Service:
    def __init__(self, planner: Planner, config: Path | None, role: ProcessRole) -> None:
        self.loops = Loops()
        self.addresses: dict[str, str] = {}
        self.ready = asyncio.Event()
        self._settings = settings = planner.settings
        self._role = role
        self._pulses = Pulses()
        self._queue = open_queue(settings.queue)
        self._admission = Admission(planner, self._queue)
        self._export = Export(self._admission, int(settings.receiver.max_request_size))
        self._grpc: GrpcServer | None = None
        self.reloader = Reloader(config, self._admission)

    async def run(self) -> None:
        """Until `loops.stop()`, or until a loop fails."""
        async with AsyncExitStack() as stack:
            await self._start(stack)
            await self.loops.stopping.wait()
            log.info("stopping")
            self._export.open = False
            await self._set_ready(False)
        if self.loops.crash:
            raise self.loops.crash

    async def _start(self, stack: AsyncExitStack) -> None:
        settings = self._settings
        _check_not_exporting_to_itself(settings)
        metrics = MetricsPublisher(destination(settings.export, "metrics"))
        stack.callback(metrics.close)
        stack.push_async_callback(self._queue.close)
        await stack.enter_async_context(self.loops.running(log_summaries(settings.log.summary_interval)))

        # A receiver may have neither the judges' keys nor a way to them.
        evaluation = None
        if self._role != "receiver":
            evaluation = await stack.enter_async_context(
                aclosing(Evaluation(settings, waits=True, checks=self._checks))
            )
        sinks = open_sinks(settings.export, console=True)
        emitter = await stack.enter_async_context(aclosing(Emitter(sinks, self._pulses.watch("emitter"))))
        await stack.enter_async_context(self.loops.running(emitter.run()))
        judging = await stack.enter_async_context(aclosing(JudgeChoice(settings, evaluation, self._checks)))
        api = Api(lambda: self._admission.planner, judging, emitter)

        # The ports open before the queue does, so that they can say why spans are not taken.
        await self._listen(stack, metrics, api)
        await stack.enter_async_context(self.loops.running(self.reloader.run()))
        lanes = [judge_lane(judge) for judge in settings.judges]
        if await self.loops.unless_stopped(through_outages(partial(self._queue.start, lanes))):
            await stack.enter_async_context(self.loops.running(*self._queue_loops(evaluation, emitter)))
            await self._announce(emitter)

    def _checks(self) -> Checks:
        """Of the config as it was last reloaded."""
        return self._admission.planner.rulebook.catalogue.checks

    async def _listen(self, stack: AsyncExitStack, metrics: MetricsPublisher, api: Api) -> None:
        settings = self._settings
        routes = status_routes(self._health, self._readiness, partial(asyncio.to_thread, metrics.page))
        routes += api_routes(api)
        addresses: tuple[str, ...] = (settings.worker.http,) if settings.worker.http else WORKER_ADDRESSES
        if self._role != "worker":
            routes += otlp_routes(self._export)
            addresses = (settings.receiver.http,)
        http = HttpServer(settings.receiver, routes, REQUEST_GRACE)
        stack.push_async_callback(http.stop)
        self.addresses["http"] = await http.start(*addresses)
        if self._role != "worker":
            self._grpc = GrpcServer(settings.receiver, self._export)
            stack.push_async_callback(self._grpc.stop, REQUEST_GRACE)
            self.addresses["grpc"] = await self._grpc.start()
        log.info("listening", **self.addresses)

    async def _announce(self, emitter: Emitter) -> None:
        self._export.open = True
        await self._set_ready(True)
        log.info(
            "ready",
            role=self._role,
            **self.addresses,
            queue=self._settings.queue_place,
            records=", ".join(sink.name for sink in emitter.sinks),
            **coverage(self._admission.planner),
        )

    def _queue_loops(self, evaluation: Evaluation | None, emitter: Emitter) -> list[Loop]:
        settings, queue = self._settings, self._queue
        loops: list[Loop] = [self._watch_readiness(), watch_backlog(queue, settings.judges)]
        if self._role != "worker":
            loops += intake_loops(settings, self._admission, queue, self._pulses)
        if evaluation:
            loops.append(evaluation.warm_up())
            for judge, judge_settings in settings.judges.items():
                handler = Handler(judge, settings, queue, evaluation, emitter)
                beat = self._pulses.watch(judge_lane(judge))
                worker = LaneWorker(
                    judge, judge_settings.max_concurrency, queue, handler, evaluation.budget(judge), beat
                )
                loops.append(worker.run(settings.worker.drain_timeout))
        return loops

    async def _watch_readiness(self) -> None:
        while True:
            await asyncio.sleep(READINESS_INTERVAL)
            await self._set_ready(await self._queue.accepting())

    async def _set_ready(self, ready: bool) -> None:
        if ready == self.ready.is_set():
            return
        (self.ready.set if ready else self.ready.clear)()
        if self._grpc:
            await self._grpc.set_ready(ready)

    def _health(self) -> str | None:
        if self.loops.crash:
            return "a loop has died"
        stuck = self._pulses.stuck()
        return f"stuck: {', '.join(stuck)}" if stuck and not self.loops.stopping.is_set() else None

    def _readiness(self) -> str | None:
        if self.loops.stopping.is_set():
            return "stopping"
        return None if self.ready.is_set() else "the queue is down or full"


def _check_not_exporting_to_itself(settings: Settings) -> None:
    """The receiver would accept the records and drop them. It happens in a shell that is shared with the app."""
    target = destination(settings.export)
    own_ports = {host_and_port(address)[1] for address in (settings.receiver.grpc, settings.receiver.http)}
    if target and is_loopback((url := urlsplit(target.url)).hostname or "") and url.port in own_ports:
        source = "export.endpoint" if settings.export.endpoint else "OTEL_EXPORTER_OTLP_ENDPOINT"
        raise InputError(
            f"{source} is {target.address}, which is evalproc's own receiver, so the scores would be lost; "
            "unset it, or point it at a Collector"
        )

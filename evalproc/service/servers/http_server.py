"""The HTTP port: OTLP, health, metrics and the API, behind one guard."""

import ssl
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from urllib.parse import urlsplit

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from evalproc.config.serving import BearerAuth, ReceiverSettings, ServerTls, host_and_port, is_loopback
from evalproc.service.servers.export import SIGNALS, Export
from evalproc.service.servers.guard import Guard, Reason, Refusal
from evalproc.service.servers.http_messages import JSON, PROTOBUF, read_body, refuse, respond
from evalproc.support.errors import InputError
from evalproc.support.logs import origin_of

# Says what is wrong, or nothing.
Probe = Callable[[], str | None]

_PROBES = ("/healthz", "/readyz")

log = structlog.get_logger()


def otlp_routes(export: Export) -> list[web.RouteDef]:
    async def handle(signal: str, request: web.Request) -> web.Response:
        body = await read_body(request, PROTOBUF, JSON)
        return respond(request, await export(signal, body, json=request.content_type == JSON))

    return [web.post(f"/v1/{signal}", partial(handle, signal)) for signal in SIGNALS]


def status_routes(health: Probe, readiness: Probe, metrics: Callable[[], Awaitable[bytes]]) -> list[web.RouteDef]:
    async def probe(problem_of: Probe, _: web.Request) -> web.Response:
        problem = problem_of()
        return web.Response(status=503 if problem else 200, text=f"{problem or 'ok'}\n")

    async def page(_: web.Request) -> web.Response:
        return web.Response(body=await metrics(), headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})

    probes = [web.get(path, partial(probe, check)) for path, check in zip(_PROBES, (health, readiness), strict=True)]
    return [*probes, web.get("/metrics", page)]


class HttpServer:
    def __init__(self, settings: ReceiverSettings, routes: Iterable[web.RouteDef], grace: float) -> None:
        self._tls = _context(settings.tls) if settings.tls else None
        self._has_credentials = isinstance(settings.auth, BearerAuth) or self._tls is not None
        self._local_only = False
        # Slow requests to the API must not keep spans out.
        self._otlp_guard, self._api_guard = Guard(settings), Guard(settings)
        app = web.Application(middlewares=[self._guarded], client_max_size=int(settings.max_request_size))
        app.add_routes(routes)
        self._runner = web.AppRunner(app, access_log=None, auto_decompress=False, shutdown_timeout=grace)

    async def start(self, *addresses: str) -> str:
        """Listens on the first address that is free, and returns it with the port that was taken."""
        await self._runner.setup()
        for address in addresses:
            host, port = host_and_port(address)
            self._local_only = is_loopback(host) and not self._has_credentials
            try:
                await web.TCPSite(self._runner, host, port, ssl_context=self._tls).start()
            except OSError:
                continue
            return f"{address.rpartition(':')[0]}:{self._runner.addresses[0][1]}"
        raise InputError(f"cannot listen for HTTP on {addresses[0]}; is it in use?")

    async def stop(self) -> None:
        await self._runner.cleanup()

    @web.middleware
    async def _guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in _PROBES:
            return await handler(request)
        guard = self._otlp_guard if request.path.removeprefix("/v1/") in SIGNALS else self._api_guard
        try:
            self._keep_web_pages_out(request)
            guard.authenticate(request.headers.get("Authorization", ""))
            if request.method == "GET":
                return await handler(request)
            with guard.slot():
                return await handler(request)
        except Refusal as refusal:
            return refuse(request, refusal)
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            log.error("a request could not be handled", error=origin_of(error))
            return refuse(request, Refusal(Reason.INTERNAL_ERROR, "evalproc failed; its log says where"))

    def _keep_web_pages_out(self, request: web.Request) -> None:
        if "Origin" in request.headers:
            raise Refusal(Reason.FORBIDDEN, "requests from web pages are not taken")
        # A page can point its own host name at loopback, but cannot change the Host header.
        if self._local_only and not _names_loopback(request.host):
            raise Refusal(Reason.FORBIDDEN, "the Host header must name loopback, unless receiver.auth.token is set")


def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


def _context(tls: ServerTls) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(tls.cert_file, tls.key_file)
        if tls.client_ca_file:
            context.load_verify_locations(tls.client_ca_file)
            context.verify_mode = ssl.CERT_REQUIRED
    except OSError as error:
        raise InputError(f"receiver.tls: the files must be a readable PEM certificate and its key ({error})") from None
    return context

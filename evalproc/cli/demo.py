"""`evalproc demo`"""

import sys

from evalproc.cli.demo_calls import send_samples
from evalproc.cli.options import ConfigOption
from evalproc.config import Settings, load_settings
from evalproc.config.rules import RuleSettings
from evalproc.config.serving import BearerAuth, host_and_port
from evalproc.support.errors import InputError


def demo(*, config: ConfigOption = None, endpoint: str | None = None, every: float | None = None) -> None:
    """Send sample calls to an OTLP endpoint.

    Parameters
    ----------
    endpoint
        An OTLP/gRPC endpoint, such as your Collector's. By default, the service that the config describes.
    every
        Keep sending, one call in this many seconds.
    """
    if every is not None and every <= 0:
        raise InputError("--every takes a number of seconds above 0")
    if endpoint:
        were_taken = send_samples(endpoint, every=every)
    else:
        settings = load_settings(config)
        were_taken = send_to_receiver(settings, settings.receiver.grpc, every)
    if not were_taken:
        sys.exit("evalproc: the sample calls were not taken; check that the endpoint is up and speaks OTLP/gRPC")


def showcase(settings: Settings) -> Settings:
    """What `serve --demo` runs with where there is no config: runs are checked too, and failures keep their text."""
    refunds = RuleSettings(name="refunds", target="run", match={"tool": "issue_refund"}, evaluators=("tool_errors",))
    rules = (RuleSettings(name="answers"), refunds)
    export = settings.export.model_copy(update={"content": "failed"})
    return settings.model_copy(update={"rules": settings.rules or rules, "export": export})


def send_to_receiver(settings: Settings, address: str, every: float | None = None) -> bool:
    receiver = settings.receiver
    token = receiver.auth.token.get_secret_value().strip() if isinstance(receiver.auth, BearerAuth) else None
    host, port = host_and_port(address)
    target = f"localhost:{port}" if host in ("0.0.0.0", "::") else address
    headers = {"authorization": f"Bearer {token}"} if token else None
    return send_samples(f"{'https' if receiver.tls else 'http'}://{target}", headers, every)

"""`evalproc serve`"""

import asyncio
import sys

from evalproc.cli.options import ConfigOption, Flag
from evalproc.cli.setup import load_planner
from evalproc.config import config_file, located
from evalproc.rules.planner import Planner
from evalproc.service.process import run_service
from evalproc.service.running import ProcessRole, Service
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging


def serve(*, config: ConfigOption = None, role: ProcessRole = "all", demo: Flag = False) -> None:
    """Run the service.

    Parameters
    ----------
    role
        A receiver takes spans and queues jobs; a worker judges them and emits the records.
    demo
        Send the service a few sample calls once it is ready.
    """
    if demo and role == "worker":
        raise InputError("--demo needs a receiver to send to")
    planner = load_planner(config)
    if demo and config_file(config) is None:
        from evalproc.cli.demo import showcase

        planner = Planner(showcase(planner.settings))
    configure_logging(planner.settings.log.level)

    async def send_demo(service: Service) -> None:
        from evalproc.cli.demo import send_to_receiver

        await asyncio.to_thread(send_to_receiver, planner.settings, service.addresses["grpc"])

    with located(config):
        sys.exit(run_service(planner, config_file(config), role, send_demo if demo else None))

"""Reloads rules, contexts and evaluators when their files change, or on request.

It polls, since change notices miss network file systems, container mounts and swapped links.
"""

import asyncio
from contextlib import suppress
from pathlib import Path

import structlog

from evalproc.config import load_settings, located
from evalproc.rules.planner import Planner
from evalproc.rules.watching import Fingerprint, fingerprint, named_files
from evalproc.service.intake.admission import Admission
from evalproc.support import counts
from evalproc.support.errors import InputError
from evalproc.support.logs import origin_of

INTERVAL = 0.5
RELOADED = ("rules", "contexts", "evaluators", "mappings", "mask", "tests")

log = structlog.get_logger()


class Reloader:
    def __init__(self, config: Path | None, admission: Admission) -> None:
        self.requested = asyncio.Event()
        self._config = config
        self._admission = admission
        # Those of the last edit, good or bad: a missing file that it names may yet appear.
        self._watched = admission.planner.settings
        self._loaded = self._fingerprint()

    async def run(self) -> None:
        previous = self._loaded
        while self._config:
            with suppress(TimeoutError):
                async with asyncio.timeout(INTERVAL):  # `wait_for` can swallow a cancel on Python 3.11
                    await self.requested.wait()
            current = await asyncio.to_thread(self._fingerprint)
            # Unchanged for one interval, so that a half-written file is not taken.
            if self.requested.is_set() or self._loaded != current == previous:
                self.requested.clear()
                await asyncio.to_thread(self._reload, self._config, current)
            previous = current

    def _reload(self, config: Path, before: Fingerprint) -> None:
        running = self._admission.planner.settings
        self._loaded = before
        try:
            if config.is_file() and config.stat().st_size == 0:
                raise InputError(f"{config} is empty, which would judge every call")
            self._watched = edited = load_settings(config)
            self._loaded = {file: before.get(file, state) for file, state in self._fingerprint().items()}
            with located(config):
                settings = running.model_copy(update={key: getattr(edited, key) for key in RELOADED})
                self._admission.planner = Planner(settings, self._admission.planner.packer.memory)
        except Exception as error:
            counts.config_reloads.add("rejected")
            problem = str(error) if isinstance(error, InputError) else origin_of(error)
            log.error("the edit was rejected, and the old config stays in use", problem=problem)
            return
        counts.config_reloads.add("ok")
        log.info("config reloaded", rules=len(edited.rules), contexts=len(edited.contexts))
        if fixed := [key for key, value in edited if key not in RELOADED and value != getattr(running, key)]:
            log.warning("these sections change only on a restart", sections=fixed)

    def _fingerprint(self) -> Fingerprint:
        return fingerprint([self._config, *named_files(self._watched)] if self._config else [])

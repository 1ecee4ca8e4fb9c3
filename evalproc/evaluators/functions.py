"""Users' own Python functions as checks.

Only a function that this process's config names is ever called, so that a message on the queue
cannot choose what code runs.
"""

import asyncio
import inspect
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from evalproc.model import Job

_MAX_STUCK_THREADS = 16


class CheckError(Exception):
    def __init__(self, error_type: str, detail: str) -> None:
        super().__init__(detail)
        self.error_type = error_type


@dataclass
class _Function:
    code: Callable[..., Any]
    parameters: set[str]
    timeout: float
    stuck: set[Future[Any]] = field(default_factory=set)  # calls that outlived their timeout

    async def __call__(self, job: Job) -> Any:
        offered = {"prompt": job.content.prompt, "contexts": [context.text for context in job.contexts]}
        extras = {name: value for name, value in offered.items() if name in self.parameters}
        if inspect.iscoroutinefunction(self.code):
            return await self.code(job.content.answer, **extras)
        result = await self._in_thread(lambda: self.code(job.content.answer, **extras))
        return await result if inspect.isawaitable(result) else result

    async def _in_thread(self, work: Callable[[], Any]) -> Any:
        # A daemon thread of its own: one that hangs in a pool would starve its other users and block exit.
        if len(self.stuck) >= _MAX_STUCK_THREADS:
            raise TimeoutError
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:  # sys.exit() in a check must not end the service
                future.set_exception(_raised(error))

        threading.Thread(target=run, daemon=True).start()
        try:
            return await asyncio.wrap_future(future)
        finally:
            self.stuck.add(future)
            future.add_done_callback(self.stuck.discard)


_registered: dict[str, _Function] = {}


def _raised(error: BaseException) -> CheckError:
    return CheckError("check_error", f"the function raised {type(error).__name__}")


def _load(module_name: str, folder: Path) -> ModuleType:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    file = folder / f"{module_name}.py"
    # By its path, so that it wins over an installed module of that name and a reload reads it again.
    spec = spec_from_file_location(f"evalproc_check_{module_name}", file)
    if not (file.is_file() and spec and spec.loader):
        return import_module(module_name)
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def register(reference: str, folder: Path, timeout: float) -> None:
    """Imports `module:function`. Raises ValueError."""
    module_name, _, name = reference.partition(":")
    if not module_name or not name.isidentifier():
        raise ValueError("write it as module:function")
    try:
        code = getattr(_load(module_name.removesuffix(".py"), folder.resolve()), name)
        parameters = list(inspect.signature(code).parameters)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot load {reference}: {type(error).__name__}: {error}") from None
    if not parameters:
        raise ValueError(f"{reference} must take the answer as its first parameter")
    _registered[reference] = _Function(code, set(parameters[1:]), timeout)


async def call(reference: str, job: Job) -> tuple[float, str]:
    """The severity and its explanation. Raises CheckError."""
    function = _registered.get(reference)
    if function is None:
        raise CheckError("check_error", f"this process's config does not name {reference}")
    try:
        async with asyncio.timeout(function.timeout):
            result = await function(job)
    except TimeoutError:
        raise CheckError("check_timeout", f"{reference} took over {function.timeout:g} s") from None
    except SystemExit as error:
        raise _raised(error) from None
    is_pair = isinstance(result, tuple) and len(result) == 2
    value, explanation = result if is_pair else (result, f"{reference} found a problem.")
    if isinstance(value, bool):
        return float(not value), str(explanation)
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value), str(explanation)
    raise CheckError("check_error", f"{reference} must return True, False or a number from 0 to 1")

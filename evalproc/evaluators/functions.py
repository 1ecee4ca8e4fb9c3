"""Users' own Python functions as checks.

Only a function that the config names is ever called, so that a message on the queue
cannot choose what code runs.
"""

import asyncio
import builtins
import inspect
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec.structs import asdict

from evalproc.model import Job, tool_steps

_MAX_STUCK_THREADS = 16
_OFFERED: dict[str, Callable[[Job], Any]] = {
    "prompt": lambda job: job.content.prompt,
    "contexts": lambda job: [context.text for context in job.contexts],
    "expected": lambda job: job.expected or None,
    "steps": lambda job: [asdict(step) for step in tool_steps(job.content.messages)],
}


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

    async def __call__(self, text: str, job: Job) -> Any:
        extras = {name: _OFFERED[name](job) for name in self.parameters}
        if inspect.iscoroutinefunction(self.code):
            return await _awaited(self.code(text, **extras))
        result = await self._in_thread(lambda: self.code(text, **extras))
        return await _awaited(result) if inspect.isawaitable(result) else result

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


async def _awaited(work: Awaitable[Any]) -> Any:
    """A function's own timeout, exit or cancellation must not pass for ours."""
    try:
        return await work
    except (Exception, SystemExit) as error:
        raise _raised(error) from None
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise _raised(error) from None


def _raised(error: BaseException) -> CheckError:
    return CheckError("check_error", f"the function raised {type(error).__name__}")


def _import_for(folder: Path, neighbours: dict[str, ModuleType], name: str, *rest: Any, **named: Any) -> ModuleType:
    """A check's own `import`, which may run long after another config has loaded a module of that name."""
    if name in sys.modules or not (folder / f"{name}.py").is_file():
        return neighbours.get(name) or builtins.__import__(name, *rest, **named)
    if name not in neighbours:
        with _own_modules(folder):
            neighbours[name] = import_module(name)
    return neighbours[name]


def _import(module_name: str, folder: Path) -> ModuleType:
    file = folder / f"{module_name}.py"
    # By its path, so that it wins over a module of that name that is loaded already.
    spec = spec_from_file_location(f"evalproc_check_{module_name}", file)
    with _own_modules(folder):
        if not (file.is_file() and spec and spec.loader):
            return import_module(module_name)
        module = sys.modules[spec.name] = module_from_spec(spec)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(_import_for, folder, {})}
        spec.loader.exec_module(module)
        return module


@contextmanager
def _own_modules(folder: Path) -> Iterator[None]:
    """Forgets what is imported from the folder meanwhile, so that neither a reload nor another config gets it."""
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for packages that a function imports when it runs
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            if top not in known and ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
                del sys.modules[name]


class Functions:
    def __init__(self) -> None:
        self._module = cache(_import)
        self._by_reference: dict[str, _Function] = {}

    def load(self, reference: str, folder: Path, timeout: float) -> None:
        """Imports `module:function`. Raises ValueError."""
        module_name, _, name = reference.partition(":")
        if not module_name or not name.isidentifier():
            raise ValueError("write it as module:function")
        try:
            code = getattr(self._module(module_name.removesuffix(".py"), folder.resolve()), name)
            parameters = list(inspect.signature(code).parameters)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {reference}: {type(error).__name__}: {error}") from None
        if not parameters:
            raise ValueError(f"{reference} must take the answer as its first parameter")
        if earlier := self._by_reference.get(reference):  # a job names only the function, so the longest timeout holds
            timeout = max(timeout, earlier.timeout)
        self._by_reference[reference] = _Function(code, _OFFERED.keys() & parameters[1:], timeout)

    def extras(self, reference: str) -> set[str]:
        """What the function takes besides the text."""
        return self._by_reference[reference].parameters

    async def call(self, reference: str, text: str, job: Job) -> tuple[float, str]:
        """The severity and its explanation. Raises CheckError."""
        function = self._by_reference.get(reference)
        if function is None:
            raise CheckError("check_error", f"this process's config does not name {reference}")
        try:
            async with asyncio.timeout(function.timeout):
                result = await function(text, job)
        except TimeoutError:
            raise CheckError("check_timeout", f"{reference} took over {function.timeout:g} s") from None
        is_pair = isinstance(result, tuple) and len(result) == 2
        value, explanation = result if is_pair else (result, f"{reference} found a problem.")
        value = value.item() if hasattr(value, "dtype") else value  # NumPy's booleans are no bool
        if isinstance(value, bool):
            return float(not value), str(explanation)
        if isinstance(value, Real) and 0 <= float(value) <= 1:
            return float(value), str(explanation)
        raise CheckError("check_error", f"{reference} must return True, False or a number from 0 to 1")

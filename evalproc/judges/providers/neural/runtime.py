"""onnxruntime, set up to share a machine with the service."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

# Some releases report to their maker, and read this as they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from onnxruntime import InferenceSession, OrtValue, SessionOptions

__all__ = ["InferenceSession", "OrtValue", "SessionOptions", "session", "sharing_memory"]

_FATAL_ONLY = 4


def sharing_memory() -> SessionOptions:
    """For sessions that run in turn. With an arena each, every one would keep room for the longest input."""
    _register_arena()
    options = SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.enable_mem_pattern = False  # inputs seldom have the same length twice
    return options


@cache
def _register_arena() -> None:
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    with suppress(RuntimeError):  # the application around us has registered one
        onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place), None)


def session(graph: Path | bytes, options: SessionOptions | None = None) -> InferenceSession:
    """It runs on the caller's thread alone, which leaves the other cores to intake."""
    options = options or SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY  # errors are raised as well
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"])

"""onnxruntime, set up to share a machine with the service."""

import os
from pathlib import Path

# Some releases report to their maker, and read this as they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from onnxruntime import InferenceSession, OrtValue, SessionOptions

__all__ = ["InferenceSession", "OrtValue", "SessionOptions", "session"]

_FATAL_ONLY = 4


def session(graph: Path | bytes, options: SessionOptions | None = None) -> InferenceSession:
    """It runs on the caller's thread alone, which leaves the other cores to intake."""
    options = options or SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY  # errors are raised as well
    return InferenceSession(graph, options, providers=["CPUExecutionProvider"])

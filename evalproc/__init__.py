"""Scores the LLM calls in OpenTelemetry traces and ties each score to its span."""

from importlib import import_module
from types import ModuleType

_export_mode: str | None = None  # as `export.mode`, over which it wins


def init(*, evals_logs_export: bool = True) -> None:
    """Chooses how `evals` emits: log records with a JSON body or, with False, events with attributes."""
    global _export_mode
    _export_mode = "logs" if evals_logs_export else "events"


def __getattr__(name: str) -> ModuleType:
    # `evalproc.evals` after a plain `import evalproc`, without every command paying for its import.
    if name == "evals":
        return import_module("evalproc.evals")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Judges answers from Python, and emits the results to the application's OpenTelemetry logger."""

from evalproc.evals.detectors import All, BiasDetector, Hallucination, ToxicityDetector
from evalproc.evals.general import aevaluate, evaluate
from evalproc.evals.results import EvaluationError, Result

__all__ = [
    "All",
    "BiasDetector",
    "EvaluationError",
    "Hallucination",
    "Result",
    "ToxicityDetector",
    "aevaluate",
    "evaluate",
]

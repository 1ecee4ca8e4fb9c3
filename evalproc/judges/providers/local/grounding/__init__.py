"""Hallucination and faithfulness by word checks, and the reading of claims and evidence that the models share."""

from evalproc.judges.providers.local.grounding.support import rate

__all__ = ["rate"]

"""Hallucination and faithfulness by word checks, and the reading of claims and evidence that the models share."""

"""Scores the LLM calls in OpenTelemetry traces and ties each score to its span."""

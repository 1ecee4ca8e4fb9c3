"""The OTLP servers, and the small HTTP API."""

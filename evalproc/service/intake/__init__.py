"""From OTLP requests to queued jobs."""

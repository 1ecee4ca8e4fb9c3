"""The running process: servers, HTTP API, intake, workers, reload, health and metrics."""

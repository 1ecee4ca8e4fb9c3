"""Places that take records. Each makes one attempt; the Emitter batches, waits and tries again."""

from evalproc.config.export import ExportSettings
from evalproc.emit.destination import destination
from evalproc.emit.sinks.protocol import Sink


def open_sinks(settings: ExportSettings, *, console: bool) -> list[Sink]:
    """With `console`, standard output stands in when the config names no other place."""
    from evalproc.emit.sinks.lines import ConsoleSink, FileSink

    sinks: list[Sink] = []
    if target := destination(settings):
        if target.protocol == "grpc":
            from evalproc.emit.sinks.otlp_grpc import GrpcSink

            sinks.append(GrpcSink(target, settings.mode))
        else:
            from evalproc.emit.sinks.otlp_http import HttpSink

            sinks.append(HttpSink(target, settings.mode))
    if settings.file:
        sinks.append(FileSink(settings.file))
    return sinks or ([ConsoleSink()] if console else [])

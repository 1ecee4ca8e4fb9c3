"""OTLP itself: protobuf, JSON, files and attributes."""

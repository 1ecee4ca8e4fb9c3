"""From Outcomes to records, and from there to OTLP, the console or a file."""

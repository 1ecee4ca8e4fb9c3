"""From OTLP requests to queued jobs: read, mask, rules, and the join for calls that arrive in parts."""

"""OTLP to Calls: one file a dialect, and `join` for calls that arrive in parts."""

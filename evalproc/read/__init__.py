"""OTLP to pieces, the same whichever library recorded them."""

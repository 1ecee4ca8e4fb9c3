"""Cuts a text to a number of bytes."""

MAX_TEXT = 1000  # of one value in a record


def clipped(text: str, limit: int = MAX_TEXT) -> str:
    """To `limit` bytes, which is what Loki counts."""
    return text[:limit] if text.isascii() else text[:limit].encode()[:limit].decode(errors="ignore")

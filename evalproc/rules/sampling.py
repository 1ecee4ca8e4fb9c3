"""Sampling by trace id, so that replicas and replays agree and a trace is judged whole."""

from hashlib import blake2b


def draw(trace_id: bytes) -> float:
    """The trace's place in [0, 1). It is sampled at every rate above that."""
    # Hashed, since a sampler upstream may have chosen the trace by the id's own bits.
    return int.from_bytes(blake2b(trace_id, digest_size=6).digest()) / 2**48

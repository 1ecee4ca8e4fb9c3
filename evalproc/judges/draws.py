"""A job's place in [0, 1) for each choice made by chance. They are hashes, so workers and replays agree."""

from hashlib import sha256

import msgspec

from evalproc.model import Job


def audit_draw(job: Job) -> float:
    return _draw(job, job.origin.trace_id + job.origin.span_id, b"")


def budget_draw(job: Job) -> float:
    """The same for a whole trace, and independent of a rule's own draw, so that their chances multiply."""
    origin = job.origin
    return _draw(job, origin.session.encode() if job.target == "conversation" else origin.trace_id, b"budget:")


def _draw(job: Job, identity: bytes, purpose: bytes) -> float:
    digest = sha256(purpose + job.judge.encode() + (identity or msgspec.msgpack.encode(job.content))).digest()
    return int.from_bytes(digest[:6]) / 2**48

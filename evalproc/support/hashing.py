"""SHA-256 for the hot path."""

from hashlib import sha256

# For longer input hashlib lets go of the GIL, and getting it back costs more than the hash does.
_STEP = 2047


def digest(data: bytes) -> bytes:
    state, done = sha256(data[:_STEP]), _STEP
    while done < len(data):
        state.update(data[done : (done := done + _STEP)])
    return state.digest()

"""SHA-256 for the hot path."""

from hashlib import sha256

# For longer input hashlib lets go of the GIL, and getting it back costs more than the hash does.
_STEP = 2047


def digest(data: bytes) -> bytes:
    state = sha256(data[:_STEP])
    for start in range(_STEP, len(data), _STEP):
        state.update(data[start : start + _STEP])
    return state.digest()

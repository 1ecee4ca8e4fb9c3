"""What a masked value looks like: `[EMAIL_3f9a1c]`."""

import re
from hashlib import blake2s

PLACEHOLDER = re.compile(r"\[[A-Z][A-Z0-9_]*_[0-9a-f]{6}\]")

# The salt is no secret, so a reader can try every social security number against a placeholder. Only this many
# bits of a value reach it, which leaves thousands of candidates. Kinds that come in long lists get more.
_BITS = {"CREDENTIAL": 14, "PHONE": 20, "IBAN": 20, "EMAIL": 24}
_OTHER_BITS = 16


def placeholder(kind: str, value: bytes, salt: bytes) -> str:
    """The stand-in for `value`, which is in its one canonical spelling."""
    # Cut before salting: the same value in many traces then tells no more than it does in one.
    bucket = int.from_bytes(blake2s(value, digest_size=3).digest()) >> (24 - _BITS.get(kind, _OTHER_BITS))
    return f"[{kind}_{blake2s(bucket.to_bytes(3) + salt, digest_size=3).hexdigest()}]"


def kind_of(placeholder: str) -> str:
    return placeholder[1:].rpartition("_")[0]

"""What a masked value looks like: `[EMAIL_3f9a1c]`."""

import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2s
from zlib import crc32

PLACEHOLDER = re.compile(r"\[[A-Z][A-Z0-9_]*_[0-9a-f]{6}\]")
PLACEHOLDER_IN_BYTES = re.compile(PLACEHOLDER.pattern.encode())

# The salt is no secret, so a reader can try every social security number against a placeholder. Only this many
# bits of a value reach it, which leaves thousands of candidates. Kinds that come in long lists get more.
_BITS = {"CREDENTIAL": 14, "PHONE": 20, "IBAN": 20, "EMAIL": 24}
_OTHER_BITS = 16
_SPREAD = 0x9E3779  # odd, so that it gives each bucket digits of its own


@lru_cache(64)
def writer(kind: str, salt: bytes) -> Callable[[bytes], bytes]:
    """Gives the placeholder for a value, which is in its one canonical spelling."""
    # Cut before salting: the same value in many traces then tells no more than it does in one.
    form, cut, salt_bits = f"[{kind}_%06x]".encode(), 32 - _BITS.get(kind, _OTHER_BITS), _salt_bits(salt)
    return lambda value: form % (((crc32(value) >> cut) * _SPREAD & 0xFFFFFF) ^ salt_bits)


def placeholder(kind: str, value: bytes, salt: bytes) -> str:
    return writer(kind, salt)(value).decode()


def with_other_salt(text: str, old: bytes, new: bytes) -> str:
    """`text` is one placeholder."""
    return f"{text[:-7]}{int(text[-7:-1], 16) ^ _salt_bits(old) ^ _salt_bits(new):06x}]"


@lru_cache(64)
def _salt_bits(salt: bytes) -> int:
    return int.from_bytes(blake2s(salt, digest_size=3).digest())


def kind_of(text: str) -> str:
    """`text` is one placeholder."""
    return text[1:].rpartition("_")[0]

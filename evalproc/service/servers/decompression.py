"""Decompresses a request's body, and stops at the size limit."""

import mmap
from collections.abc import Callable
from functools import partial

import cramjam
from zlib_ng import zlib_ng

from evalproc.service.servers.guard import Reason, Refusal
from evalproc.support.unblocking import unblocking

_GZIP_OR_ZLIB = 32 + zlib_ng.MAX_WBITS
LONG_INPUT = 2**20  # bytes, past which a body is worth a thread
_MAX_MEMBERS = 64  # gzip streams may be joined end to end, and each costs a copy of the rest


def _inflated(body: bytes, limit: int) -> bytes:
    result = b""
    for _ in range(_MAX_MEMBERS):
        stream = zlib_ng.decompressobj(_GZIP_OR_ZLIB)
        try:
            result += stream.decompress(body, limit + 1 - len(result))
        except zlib_ng.error:  # type: ignore[misc]
            break
        if len(result) > limit:
            raise too_large(limit)
        if not stream.eof:
            break
        if not (body := stream.unused_data):
            return result
    raise Refusal(Reason.UNDECODABLE, "the body is not valid gzip or deflate")


def _unpacked(name: str, unpack_into: Callable[[bytes, mmap.mmap], int], body: bytes, limit: int) -> bytes:
    # A mapping takes memory only as far as it is written.
    with mmap.mmap(-1, limit) as room:
        try:
            return room[: unpack_into(body, room)]
        except cramjam.DecompressionError as error:
            if "buffer" in str(error) and "fill" not in str(error):  # it has one type for a full buffer and bad data
                raise too_large(limit) from None
            raise Refusal(Reason.UNDECODABLE, f"the body is not valid {name}") from None


def _snappy(body: bytes, room: mmap.mmap) -> int:
    """Collectors have sent both the framed and the block format under this name."""
    snappy = cramjam.snappy
    return (snappy.decompress_into if body.startswith(b"\xff\x06\0\0sNaPpY") else snappy.decompress_raw_into)(
        body, room
    )


# By Content-Encoding. Each takes the body and the limit, and raises Refusal.
DECOMPRESSORS: dict[str, Callable[[bytes, int], bytes]] = {
    **dict.fromkeys(("gzip", "deflate", "zlib"), _inflated),
    **dict.fromkeys(("snappy", "x-snappy-framed"), partial(_unpacked, "Snappy", _snappy)),
    "zstd": partial(_unpacked, "zstd", cramjam.zstd.decompress_into),
    "lz4": partial(_unpacked, "LZ4", cramjam.lz4.decompress_into),
}


async def decompressed(encoding: str, body: bytes, limit: int) -> bytes:
    return await unblocking(len(body) > LONG_INPUT, DECOMPRESSORS[encoding], body, limit)


def too_large(limit: int) -> Refusal:
    return Refusal(Reason.TOO_LARGE, f"the request is larger than {limit:,} bytes (receiver.max_request_size)")

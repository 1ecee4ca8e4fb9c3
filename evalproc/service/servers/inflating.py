"""Decompresses a request's body, and stops at the size limit."""

from zlib_ng import zlib_ng

from evalproc.service.servers.guard import Reason, Refusal

_GZIP_OR_ZLIB = 32 + zlib_ng.MAX_WBITS
_MAX_MEMBERS = 64  # gzip streams may be joined end to end, and each costs a copy of the rest


def inflated(body: bytes, limit: int) -> bytes:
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
    raise Refusal(Reason.UNDECODABLE, "the body is not valid gzip")


def too_large(limit: int) -> Refusal:
    return Refusal(Reason.TOO_LARGE, f"the request is larger than {limit:,} bytes (receiver.max_request_size)")

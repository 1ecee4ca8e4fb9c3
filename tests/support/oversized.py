"""Requests that pass evalproc's limits."""

import zlib

from tests.support.spans import llm_span

MEMORY_CAP = f"--data={10**9}"  # for prlimit


def gzip_bomb():
    """A gigabyte of zeros."""
    packer = zlib.compressobj(wbits=31)
    head, block = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return head + block * 1023


def deep_json():
    value = '{"arrayValue":{"values":[' * 10_000 + "]}}" * 10_000
    return f'{{"resourceSpans":[{{"resource":{{"attributes":[{{"key":"k","value":{value}}}]}}}}]}}'.encode()


def span_with_20_mb_answer():
    return llm_span("word " * 4_000_000)

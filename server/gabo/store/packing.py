"""Compression of what the database holds as bytes."""

import threading
from typing import TypeVar

import msgspec
import zstandard

T = TypeVar("T")

_ENCODER = msgspec.msgpack.Encoder()
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_WORTH_COMPRESSING = 700


class _Codecs(threading.local):
    """A zstd context is not safe to share between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def pack(content: bytes) -> bytes:
    return _codecs.compressor.compress(content)


def unpack(packed: bytes) -> bytes:
    return _codecs.decompressor.decompress(packed)


def pack_facts(facts: object) -> bytes:
    encoded = _ENCODER.encode(facts)
    return pack(encoded) if len(encoded) > _WORTH_COMPRESSING else encoded


def unpack_facts(packed: bytes, kind: type[T]) -> T:
    encoded = unpack(packed) if packed.startswith(_ZSTD_MAGIC) else packed
    return msgspec.msgpack.decode(encoded, type=kind)

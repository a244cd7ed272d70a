"""Compression of what the database holds as bytes.

Packed bytes are one byte that names the format, then a zstd frame. Format 1 is compressed against
`vocabulary-1.txt`, the keys and phrases that producers send, which makes a small event a third to
a half smaller. Stored events need that text to be read, so it must never change: a better
vocabulary is a new file under a new number.
"""

import threading
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import zstandard

from gabo.core.errors import GaboError

T = TypeVar("T")

_FORMAT = b"\x01"
_LEVEL = 3
_ENCODER = msgspec.msgpack.Encoder()
_WORTH_COMPRESSING = 700


@cache
def _vocabulary() -> zstandard.ZstdCompressionDict:
    # Without its line ends, which a checkout may change.
    lines = Path(__file__).with_name("vocabulary-1.txt").read_bytes().splitlines()
    vocabulary = zstandard.ZstdCompressionDict(b"".join(lines), zstandard.DICT_TYPE_RAWCONTENT)
    vocabulary.precompute_compress(level=_LEVEL)
    return vocabulary


class _Codecs(threading.local):
    """A zstd context is not safe to share between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=_LEVEL, dict_data=_vocabulary())
        self.decompressor = zstandard.ZstdDecompressor(dict_data=_vocabulary())


_codecs = _Codecs()


def pack(content: bytes) -> bytes:
    return _FORMAT + _codecs.compressor.compress(content)


def unpack(packed: bytes) -> bytes:
    if not packed.startswith(_FORMAT):
        raise GaboError(f"an event is stored in format {packed[0]}, which needs a newer Gabo")
    return _codecs.decompressor.decompress(memoryview(packed)[1:])


def pack_facts(facts: object) -> bytes:
    """Short facts stay plain MessagePack, in which no map or array starts like a format."""
    encoded = _ENCODER.encode(facts)
    return pack(encoded) if len(encoded) > _WORTH_COMPRESSING else encoded


def unpack_facts(packed: bytes, kind: type[T]) -> T:
    encoded = unpack(packed) if packed.startswith(_FORMAT) else packed
    return msgspec.msgpack.decode(encoded, type=kind)

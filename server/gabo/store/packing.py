"""Compression of what the database holds as bytes.

Packed bytes are one byte that names the format, then a zstd frame. Format 1 is compressed against
`vocabulary-1.txt`, the keys and phrases that producers send, which makes a small event a third to
a half smaller. Stored events need that text to be read, so it must never change: a better
vocabulary is a new file under a new number.
"""

import threading
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import zstandard

from gabo.core.errors import GaboError

T = TypeVar("T")

_FORMAT = b"\x01"
# The higher level makes recorded events 15% smaller, and takes four times as long.
_QUICK, _TIGHT = 3, 9
_LARGEST_TIGHT = 1024 * 1024
_ENCODER = msgspec.msgpack.Encoder()
_WORTH_COMPRESSING = 700
_SEARCHED_FACET = "version"


@cache
def _vocabulary(level: int) -> zstandard.ZstdCompressionDict:
    # Without its line ends, which a checkout may change.
    lines = Path(__file__).with_name("vocabulary-1.txt").read_bytes().splitlines()
    vocabulary = zstandard.ZstdCompressionDict(b"".join(lines), zstandard.DICT_TYPE_RAWCONTENT)
    vocabulary.precompute_compress(level=level)
    return vocabulary


class _Codecs(threading.local):
    """A zstd context is not safe to share between threads."""

    def __init__(self) -> None:
        self.quick = zstandard.ZstdCompressor(level=_QUICK, dict_data=_vocabulary(_QUICK))
        self.tight = zstandard.ZstdCompressor(level=_TIGHT, dict_data=_vocabulary(_TIGHT))
        self.decompressor = zstandard.ZstdDecompressor(dict_data=_vocabulary(_QUICK))


_codecs = _Codecs()


def pack(content: bytes) -> bytes:
    """For what is written once and kept."""
    compressor = _codecs.tight if len(content) <= _LARGEST_TIGHT else _codecs.quick
    return _FORMAT + compressor.compress(content)


def unpack(packed: bytes) -> bytes:
    if not packed.startswith(_FORMAT):
        raise GaboError(f"an event is stored in format {packed[0]}, which needs a newer Gabo")
    return _codecs.decompressor.decompress(memoryview(packed)[1:])


def pack_facts(facts: object) -> bytes:
    """Facts are rewritten often, so they are packed quickly.

    Short ones stay plain MessagePack, in which no map or array starts like a format.
    """
    encoded = _ENCODER.encode(facts)
    if len(encoded) <= _WORTH_COMPRESSING:
        return encoded
    return _FORMAT + _codecs.quick.compress(encoded)


def unpack_facts(packed: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(plain(packed), type=kind)


def pack_facet(name: str, content: bytes) -> bytes:
    """A `version` facet stays plain JSON, because SQL searches it for a label."""
    return content if name == _SEARCHED_FACET else pack(content)


def unpack_facet(packed: bytes) -> Any:
    return msgspec.json.decode(plain(packed))


def plain(stored: bytes) -> bytes:
    """The content of facts or a facet, whether or not it was packed."""
    return unpack(stored) if stored.startswith(_FORMAT) else stored

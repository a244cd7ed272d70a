"""Compression of what the database holds as bytes.

Packed bytes are one byte that names the format, then a zstd frame. Each format has a dictionary of
the keys and phrases that producers send, which halves what zstd alone makes of a small event.
"""

import threading
from functools import cache
from typing import Any, TypeVar

import msgspec
import zstandard

from gabo.core.errors import GaboError
from gabo.core.limits import MIB
from gabo.store.dictionaries import Format, dictionary_of

T = TypeVar("T")

# The higher level makes recorded events 15% smaller, and takes four times as long.
_QUICK, _TIGHT = 3, 9
_LARGEST_TIGHT = MIB
_ENCODER = msgspec.msgpack.Encoder()
_WORTH_COMPRESSING = 700
_SEARCHED_FACET = "version"
_FIRST_BYTES = tuple(bytes([format_]) for format_ in Format)


@cache
def _dictionary(format_: Format, level: int | None = None) -> zstandard.ZstdCompressionDict:
    dictionary = zstandard.ZstdCompressionDict(dictionary_of(format_))
    if level:
        dictionary.precompute_compress(level=level)
    return dictionary


class _Codecs(threading.local):
    """A zstd context is not safe to share between threads."""

    def __init__(self) -> None:
        self.compressors = {
            (format_, level): zstandard.ZstdCompressor(
                level=level, dict_data=_dictionary(format_, level), write_dict_id=False
            )
            for format_, level in (
                (Format.JSON, _TIGHT),
                (Format.JSON, _QUICK),
                (Format.FACTS, _QUICK),
            )
        }
        self.decompressors: dict[int, zstandard.ZstdDecompressor] = {
            format_: zstandard.ZstdDecompressor(dict_data=_dictionary(format_))
            for format_ in Format
        }


_codecs = _Codecs()


def pack(content: bytes) -> bytes:
    """For JSON, which is written once and kept."""
    return _compress(content, Format.JSON, _TIGHT if len(content) <= _LARGEST_TIGHT else _QUICK)


def unpack(packed: bytes) -> bytes:
    if (decompressor := _codecs.decompressors.get(packed[0])) is None:
        raise GaboError(f"an event is stored in format {packed[0]}, which needs a newer Gabo")
    return decompressor.decompress(memoryview(packed)[1:])


def pack_facts(facts: object) -> bytes:
    """Facts are rewritten often, so they are packed quickly. Short ones stay plain MessagePack."""
    encoded = _ENCODER.encode(facts)
    is_short = len(encoded) <= _WORTH_COMPRESSING
    return encoded if is_short else _compress(encoded, Format.FACTS, _QUICK)


def unpack_facts(packed: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(plain(packed), type=kind)


def pack_facet(name: str, content: bytes) -> bytes:
    """A `version` facet stays plain JSON, because SQL searches it for a label."""
    return content if name == _SEARCHED_FACET else pack(content)


def unpack_facet(packed: bytes) -> Any:
    return msgspec.json.decode(plain(packed))


def plain(stored: bytes) -> bytes:
    """The content of facts or a facet, whether or not it was packed."""
    return unpack(stored) if stored.startswith(_FIRST_BYTES) else stored


def _compress(content: bytes, format_: Format, level: int) -> bytes:
    return bytes([format_]) + _codecs.compressors[format_, level].compress(content)

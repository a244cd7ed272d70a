"""Compress and decompress the events, facets and facts that the database holds as bytes.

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
_FAST_LEVEL, _SMALL_LEVEL = 3, 9
_FAST_ABOVE_BYTES = MIB
_ENCODER = msgspec.msgpack.Encoder()
_COMPRESS_FACTS_ABOVE_BYTES = 700
_SEARCHED_FACET = "version"
_FIRST_BYTES = tuple(bytes([format_]) for format_ in Format)


@cache
def _dictionary(format_: Format, level: int | None = None) -> zstandard.ZstdCompressionDict:
    dictionary = zstandard.ZstdCompressionDict(dictionary_of(format_))
    if level:
        dictionary.precompute_compress(level=level)
    return dictionary


def _compressor(format_: Format, level: int) -> zstandard.ZstdCompressor:
    dictionary = _dictionary(format_, level)
    return zstandard.ZstdCompressor(level=level, dict_data=dictionary, write_dict_id=False)


def _decompressor(first_byte: int) -> zstandard.ZstdDecompressor:
    if first_byte not in set(Format):
        raise GaboError(f"an event is stored in format {first_byte}, which needs a newer Gabo")
    return zstandard.ZstdDecompressor(dict_data=_dictionary(Format(first_byte)))


class _Codecs(threading.local):
    """A zstd context is not safe to share between threads. Each is made when first needed."""

    def __init__(self) -> None:
        self.compressor, self.decompressor = cache(_compressor), cache(_decompressor)


_codecs = _Codecs()


def pack(content: bytes) -> bytes:
    """Compress JSON that is written once and kept: at level 9, or at level 3 above 1 MiB."""
    return _compress(
        content, Format.JSON, _SMALL_LEVEL if len(content) <= _FAST_ABOVE_BYTES else _FAST_LEVEL
    )


def unpack(packed: bytes) -> bytes:
    return _codecs.decompressor(packed[0]).decompress(memoryview(packed)[1:])


def pack_facts(facts: object) -> bytes:
    """Encode facts as MessagePack. Above 700 bytes, compress them fast, as they change often."""
    encoded = _ENCODER.encode(facts)
    is_short = len(encoded) <= _COMPRESS_FACTS_ABOVE_BYTES
    return encoded if is_short else _compress(encoded, Format.FACTS, _FAST_LEVEL)


def unpack_facts(packed: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(plain(packed), type=kind)


def pack_facet(name: str, content: bytes) -> bytes:
    """Compress a facet, except `version`, which stays plain JSON because SQL searches it."""
    return content if name == _SEARCHED_FACET else pack(content)


def unpack_facet(packed: bytes) -> Any:
    return msgspec.json.decode(plain(packed))


def plain(stored: bytes) -> bytes:
    """Return the content of stored facts or a stored facet, whether or not it is compressed."""
    return unpack(stored) if stored.startswith(_FIRST_BYTES) else stored


def _compress(content: bytes, format_: Format, level: int) -> bytes:
    return bytes([format_]) + _codecs.compressor(format_, level).compress(content)

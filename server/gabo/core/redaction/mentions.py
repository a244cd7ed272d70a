"""Finds the names of tables and jobs that a text may mention."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any, TypeAlias

import msgspec

_QUOTES_AT_DOT = re.compile(r'["`\]]?\.["`\[]?')
_WORD = re.compile(r"/?[^\W\d][\w$-]*(?:[./][\w$=-]+)*")
_PLAIN_WORD = re.compile(r"[^\W\d_]+")
_SEPARATOR = re.compile(r"[./]")
_JSON_ESCAPE = re.compile(r"\\[nrt]")
_JSON_NAME = re.compile(r'"name":("(?:[^"\\]|\\.)*")')
_MOST_PARTS = 12
_CODE_FACETS = ("sql", "errorMessage", "extractionError", "sourceCode", "event")
_KEPT_CHARACTERS = 4_000_000
_ENTRY_SIZE = 100

Mentions: TypeAlias = tuple[str, ...]


class _Remembered:
    """The names found in recent texts. It keeps each text's hash, so a long text costs no more."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, bool, bytes], Mentions] = {}
        self._size = 0

    def names(self, find: Callable[[str, bool], set[str]], data: bytes, code: bool) -> Mentions:
        key = find, code, sha256(data).digest()
        if (found := self._found.get(key)) is None:
            if self._size > _KEPT_CHARACTERS:
                self._found, self._size = {}, 0
            found = self._found[key] = tuple(find(data.decode(), code))
            self._size += _ENTRY_SIZE + sum(map(len, found))
        return found


_remembered = _Remembered()


def mentions(text: str, *, code: bool = False) -> Mentions:
    """List possible names in lower case: `"hr"."pay".id` has `hr.pay`, `pay.id` and `hr.pay.id`.

    A plain word such as `users` counts only in `code`, which is SQL or an error message.
    """
    return _remembered.names(_in_text, text.encode(errors="replace"), code)


def facet_mentions(name: str, facet: Any) -> Mentions:
    return _remembered.names(_in_json, msgspec.json.encode(facet), name in _CODE_FACETS)


def _in_text(text: str, code: bool) -> set[str]:
    words = set(_WORD.findall(_QUOTES_AT_DOT.sub(".", text.lower())))
    return {name for word in words for name in _names_in(word, code)}


def _in_json(text: str, code: bool) -> set[str]:
    found = _in_text(_JSON_ESCAPE.sub(" ", text).replace('\\"', '"'), code)
    if '"namespace"' in text:  # a name beside a namespace may hold any character
        found |= {msgspec.json.decode(one).lower() for one in _JSON_NAME.findall(text)}
    return {one for one in found if "\0" not in one}


@lru_cache(maxsize=8192)
def _names_in(word: str, code: bool) -> tuple[str, ...]:
    return tuple(name for name in _runs_of_parts(word) if code or not _PLAIN_WORD.fullmatch(name))


def _runs_of_parts(word: str) -> Iterator[str]:
    cuts = [found.start() for found in _SEPARATOR.finditer(word, 1)][:_MOST_PARTS]
    ends = [*cuts, len(word)]
    yield from (word[:end] for end in ends)
    for position, cut in enumerate(cuts):
        # A later part alone is most often a column, unless it is in a path.
        in_path = word[cut] == "/"
        for end in ends[position + (1 if in_path else 2) :]:
            yield word[cut + 1 : end]
            if in_path:
                yield word[cut:end]

"""Rewrites many values of one type at once, which is several times faster than one by one.

Each function returns the very list that it was given if nothing in it changed.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain, compress, islice, repeat
from operator import attrgetter, eq, is_not
from typing import Any, TypeAlias, TypeVar

from msgspec.structs import force_setattr, replace

K = TypeVar("K", bound=Hashable)
Batch: TypeAlias = list[Any]


def column(structs: Batch, name: str) -> Batch:
    return list(map(attrgetter(name), structs))


def in_groups(values: Batch, keys: Iterable[K], rewrite: Callable[[K, Batch], Batch]) -> Batch:
    """Rewrite the values that have the same key together, and keep their order."""
    listed = list(keys)
    if len(distinct := set(listed)) == 1:
        return rewrite(listed[0], values)
    groups = {key: list(compress(values, map(eq, listed, repeat(key)))) for key in distinct}
    new = {key: rewrite(key, group) for key, group in groups.items()}
    if all(new[key] is group for key, group in groups.items()):
        return values
    rest = {key: iter(group) for key, group in new.items()}
    return list(map(next, map(rest.__getitem__, listed)))


def within_lists(lists: Batch, rewrite: Callable[[Batch], Batch]) -> Batch:
    """Rewrite the items of all the lists together."""
    items = list(chain.from_iterable(lists))
    if (new := rewrite(items)) is items:
        return lists
    rest = iter(new)
    return [old and list(islice(rest, len(old))) for old in lists]


def unless_same(old: Batch, new: Iterable[Any]) -> Batch:
    listed = list(new)
    return listed if any(map(is_not, old, listed)) else old


def with_columns(structs: Batch, columns: Mapping[str, Iterable[Any]]) -> Batch:
    """Return copies of the structs, with new values for some fields."""
    if not columns:
        return structs
    copies = list(map(replace, structs))
    for name, values in columns.items():
        deque(map(force_setattr, copies, repeat(name), values), maxlen=0)
    return copies

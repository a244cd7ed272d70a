"""Finding the table that DDL means by a name without its catalog, schema or namespace."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from gabo.core.names import Name

_TRINO = "trino://"


class Known(NamedTuple):
    name: Name
    rule_id: int
    since: datetime


def candidates(partial: Name, at: datetime, known: Iterable[Known]) -> list[Name]:
    """The distinct tables that existed by then and fit the name. Only a sole one may be changed."""
    ending = f".{partial.name.lower()}"
    fitting: dict[int, Name] = {}
    for name, rule_id, since in sorted(known):
        if partial.namespace.startswith(_TRINO):
            in_reach = name.namespace == partial.namespace
        else:
            in_reach = name.namespace.startswith(_TRINO)
        if in_reach and since <= at and f".{name.name.lower()}".endswith(ending):
            fitting.setdefault(rule_id, name)
    return list(fitting.values())


def complete(partial: str, beside: Name) -> Name:
    """The whole name of a rename's target, which takes what it lacks from the renamed table."""
    lacking = beside.name.split(".")[: -len(partial.split("."))]
    return Name(beside.namespace, ".".join([*lacking, partial]))

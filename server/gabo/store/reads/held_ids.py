"""Passes the ids of what a team holds to a query, in a form that costs it almost nothing.

An array would be encoded, decoded and planned item by item, for every query. This is a hash table
in one `bytea`: 128 rows of equal length, each with the ids that end in the same seven bits.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from struct import pack

_ROWS = 128


@dataclass(frozen=True)
class HeldIds:
    """The ids of all the dataset names and jobs that a caller may see."""

    datasets: frozenset[int]
    jobs: frozenset[int]

    @cached_property
    def parameters(self) -> dict[str, bytes]:
        return {"$dataset_ids": as_table(self.datasets), "$job_ids": as_table(self.jobs)}


def as_table(ids: Collection[int]) -> bytes:
    rows: list[list[int]] = [[] for _ in range(_ROWS)]
    for id_ in ids:
        rows[id_ % _ROWS].append(id_)
    width = max(map(len, rows))
    # A row is filled up with a number that belongs in the next, and so is never looked for in it.
    cells = [id_ for at, row in enumerate(rows) for id_ in row + [at + 1] * (width - len(row))]
    return pack(f">{len(cells)}q", *cells)


def holds(table: str, id_: str) -> str:
    """Write the SQL that tests for an id. With `coalesce`, the planner expects half to pass."""
    width = f"(length({table}) / {_ROWS})"
    row = f"substr({table}, ({id_} & {_ROWS - 1})::int * {width} + 1, {width})"
    return f"coalesce(position(int8send({id_}) IN {row}) % 8 = 1, false)"

"""Operations that rearrange a relation's columns: alias lists, unions and pivots."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from gabo.core.sql.relations import NOTHING, REST, Column, Origins, Relation, Subtype, through
from gabo.core.sql.scopes import column_among

if TYPE_CHECKING:
    from sqlglot import exp


def by_position(relation: Relation, count: int) -> list[Column | None]:
    """The first `count` columns. None where an unknown number of columns hides which one it is."""
    columns = relation.columns
    rests = [position for position, column in enumerate(columns) if column.name == REST]
    if not rests:
        return [*columns[:count]]
    head, tail = columns[: rests[0]], columns[rests[-1] + 1 :]
    hidden = count - len(head) - len(tail)
    return [*head, *[None] * hidden, *tail] if hidden > 0 else [*head[:count]]


def renamed(relation: Relation, names: Sequence[str]) -> Relation:
    if not names:
        return relation
    named = zip_longest(names, by_position(relation, len(names)))
    columns = [Column(name, column.origins if column else NOTHING) for name, column in named]
    return Relation(
        columns + ([] if relation.rests else relation.columns[len(names) :]), relation.rows
    )


def stacked(first: Relation, second: Relation, by_name: bool) -> tuple[Relation, bool]:
    """A union, and whether every column found its counterpart."""
    rows = first.rows | second.rows
    if by_name:
        columns = [
            Column(name, origins | (column_among([Relation(second.columns)], name) or NOTHING))
            for name, origins in first.columns
        ]
        return Relation(columns + [c for c in second.columns if not first.find(c.name)], rows), True
    others: list[Column | None] = [*second.columns]
    if [c.name == REST for c in first.columns] != [c.name == REST for c in second.columns]:
        others = [] if first.rests else by_position(second, len(first.columns))
    columns = [
        Column(column.name, column.origins | (other.origins if other else NOTHING))
        for column, other in zip_longest(first.columns, others[: len(first.columns)])
    ]
    return Relation(columns, rows), len(others) == len(columns) and None not in others


def pivoted(relation: Relation, pivot: "exp.Pivot") -> Relation:
    """Each new column comes from all the values that the PIVOT or UNPIVOT consumes."""
    from sqlglot import exp

    def named_in(nodes: Sequence[exp.Expr]) -> list[str]:
        return [column.name for node in nodes for column in node.find_all(exp.Column)]

    def origins_of(names: list[str], subtype: Subtype) -> Origins:
        found = (column_among([relation], name) or NOTHING for name in names)
        return through(NOTHING.union(*found), subtype)

    if pivot.unpivot:
        consumed = named_in([item for field in pivot.fields for item in field.expressions])
        values = origins_of(consumed, Subtype.TRANSFORMATION)
        added = [Column(field.this.name) for field in pivot.fields]
        added += (
            Column(name.name, values)
            for item in pivot.expressions
            for name in item.find_all(exp.Identifier)
        )
    else:
        measures, keys = named_in(pivot.expressions), named_in([f.this or f for f in pivot.fields])
        consumed = measures + keys
        values = origins_of(measures, Subtype.AGGREGATION) | origins_of(keys, Subtype.CONDITIONAL)
        added = [Column(name.name, values) for name in pivot.args.get("columns") or ()]
    gone = {name.lower() for name in consumed}
    kept = [column for column in relation.columns if column.name.lower() not in gone]
    return Relation(kept + added, relation.rows)

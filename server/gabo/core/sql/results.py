"""Define what `derive_lineage` finds in a script: edges, column references and uncertainties.

A column is proved unused only if no edge, no required reference and no uncertainty concerns it.
"""

from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

from gabo.core.sql.statements import StatementHead
from gabo.core.sql.tokens import mentions

# A placeholder for all the columns of a table or function whose schema is not known.
UNKNOWN_COLUMNS = "*"


class Subtype(StrEnum):
    """OpenLineage's transformation subtypes. The first three are direct, weakest first."""

    IDENTITY = "IDENTITY"
    TRANSFORMATION = "TRANSFORMATION"
    AGGREGATION = "AGGREGATION"
    JOIN = "JOIN"
    FILTER = "FILTER"
    GROUP_BY = "GROUP_BY"
    SORT = "SORT"
    WINDOW = "WINDOW"
    CONDITIONAL = "CONDITIONAL"


DIRECT_SUBTYPES = (Subtype.IDENTITY, Subtype.TRANSFORMATION, Subtype.AGGREGATION)


class ColumnEdge(Struct, frozen=True, array_like=True, gc=False):
    """A source column's effect on one target column or, with no `target_column`, on the rows.

    `source_field` is the dotted path inside a struct: `address.geo.lat` has the column `address`
    and the field `geo.lat`. It is empty when the whole column counts.
    """

    target_column: str | None
    source_table: str
    source_column: str
    subtype: Subtype
    masking: bool = False
    source_field: str = ""

    @property
    def type(self) -> Literal["DIRECT", "INDIRECT"]:
        return "DIRECT" if self.subtype in DIRECT_SUBTYPES else "INDIRECT"


class Usage(StrEnum):
    """How a statement refers to a column, strongest first."""

    NAMED = "named"
    # Unnamed, but matched by position: `INSERT INTO t SELECT * ...`, or a star under UNION.
    BY_POSITION = "by_position"
    # Taken by `*` or as part of a whole row. The statement still runs without the column.
    STAR = "star"


class ColumnReference(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A column that a statement refers to, whether or not it reaches the result.

    `column` is `*` for a star over a table whose schema is not known.
    """

    table: str
    column: str
    usage: Usage
    field: str = ""

    @property
    def required(self) -> bool:
        """True if the statement would fail, or shift its columns, without this column."""
        return self.usage is not Usage.STAR


class Reason(StrEnum):
    """Why the analysis cannot be sure."""

    STAR_WITHOUT_SCHEMA = "star_without_schema"
    AMBIGUOUS_COLUMN = "ambiguous_column"
    AMBIGUOUS_TABLE = "ambiguous_table"
    # A name was traced to its likeliest meaning, but could also mean this column.
    POSSIBLE_COLUMN = "possible_column"
    COLUMN_NOT_IN_SCHEMA = "column_not_in_schema"
    UNKNOWN_TARGET_COLUMN = "unknown_target_column"
    TABLE_FUNCTION = "table_function"
    DYNAMIC_SQL = "dynamic_sql"
    UNSUPPORTED = "unsupported"
    UNPARSED = "unparsed"


@dataclass(frozen=True)
class Uncertainty:
    """A use that the edges and references may leave out. `detail` says why, in a sentence.

    With no `column` it concerns every column of `table`. With no `table` it concerns the tables
    that `sql` mentions or, if there is no `sql` either, any table at all. Dynamic SQL may give a
    `pattern` of names in lower case, such as `sales_*`, and then concerns only those and `sql`'s.
    """

    reason: Reason
    detail: str
    table: str | None = None
    column: str | None = None
    sql: str | None = None
    pattern: str | None = None

    def applies_to(self, table: str, column: str | None = None) -> bool:
        """Tell whether it concerns the column or, with no `column`, any part of the table."""
        if self.pattern and fnmatchcase(f".{table.lower()}", f"*.{self.pattern}"):
            return True
        if self.table is None:
            return self.pattern is None if self.sql is None else mentions(self.sql, table)
        return self.table == table and (
            self.column is None or column is None or _overlap(self.column, column)
        )


@dataclass(frozen=True)
class TableLineage:
    """The lineage of one written table, or of one query's result, whose `table` is empty.

    `columns` are those written, as far as the SQL tells. It is not `complete` if edges are known
    to be missing. Edges that rest on a likely guess leave it complete, so only empty
    `uncertainties` prove that there are no other edges.
    """

    table: str
    sources: tuple[str, ...]
    columns: tuple[str, ...]
    edges: tuple[ColumnEdge, ...]
    complete: bool
    referenced: tuple[ColumnReference, ...] = ()
    uncertainties: tuple[Uncertainty, ...] = ()
    temporary: bool = False


@dataclass(frozen=True)
class Unparsed:
    """A statement that may move or read data and could not be read. Lines count from 1."""

    text: str
    line: int
    reason: str


@dataclass(frozen=True)
class DerivedLineage:
    """Everything found in one script.

    `tables` are the written tables, and `reads` the results of statements that return rows.
    `referenced` and `uncertainties` cover the whole script, so they hold more than those two do:
    also what concerns unparsed statements and scratch tables that fed nothing.
    `tables_read` includes the targets of UPDATE, DELETE and MERGE. `local_names` are the CTE names
    and aliases, in lower case, that are not also the name of a table that is read or written.
    `tables_named` are all those whose schemas could matter, such as the one after LIKE.
    """

    tables: tuple[TableLineage, ...]
    unparsed: tuple[Unparsed, ...]
    reads: tuple[TableLineage, ...] = ()
    referenced: tuple[ColumnReference, ...] = ()
    uncertainties: tuple[Uncertainty, ...] = ()
    tables_read: tuple[str, ...] = ()
    local_names: tuple[str, ...] = ()
    tables_named: tuple[str, ...] = ()
    unknown_calls: tuple[str, ...] = ()
    heads: tuple[StatementHead, ...] = ()

    def references_to(self, table: str, column: str) -> list[ColumnReference]:
        """List the references to a column or a dotted field, in any letter case."""
        return [
            it
            for it in self.referenced
            if it.table == table
            and (it.column == UNKNOWN_COLUMNS or _overlap(f"{it.column}.{it.field}", column))
        ]

    def uncertainties_about(self, table: str, column: str | None = None) -> list[Uncertainty]:
        return [it for it in self.uncertainties if it.applies_to(table, column)]


def _overlap(first: str, second: str) -> bool:
    """Tell whether two dotted paths are equal or one holds the other: `a` and `a.b`."""
    first, second = (path.lower().rstrip(".") + "." for path in (first, second))
    return first.startswith(second) or second.startswith(first)

"""What column lineage is computed with: origins of a value, relations, and the known tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from gabo.core.sql.tokens import Name

# Stands for all the columns of a table whose schema is not known.
REST = "*"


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


DIRECT = (Subtype.IDENTITY, Subtype.TRANSFORMATION, Subtype.AGGREGATION)


class Origin(NamedTuple):
    table: str
    column: str
    subtype: Subtype = Subtype.IDENTITY
    masking: bool = False


Origins = frozenset[Origin]
NOTHING: Origins = frozenset()


def combine(outer: Subtype, inner: Subtype) -> Subtype:
    """An influence stays indirect wherever it goes; of direct steps, the strongest counts."""
    if outer in DIRECT and inner in DIRECT:
        return max(outer, inner, key=DIRECT.index)
    return inner if outer in DIRECT else outer


def through(origins: Iterable[Origin], subtype: Subtype, masking: bool = False) -> Origins:
    """The origins as seen after one more step."""
    return frozenset(
        Origin(table, column, combined, combined in DIRECT and (masking or masked))
        for table, column, inner, masked in origins
        for combined in (combine(subtype, inner),)
    )


class Column(NamedTuple):
    """A computed column without an alias has an empty name."""

    name: str
    origins: Origins = NOTHING


@dataclass
class Relation:
    """A table or a query's result. `rows` are the origins that decide its rows and their order."""

    columns: list[Column] = field(default_factory=list)
    rows: Origins = NOTHING
    table: str | None = None

    def find(self, name: str) -> Column | None:
        folded = name.lower()
        alike = [column for column in self.columns if column.name.lower() == folded]
        return next(
            (column for column in alike if column.name == name), alike[0] if alike else None
        )

    @property
    def rests(self) -> list[Column]:
        return [column for column in self.columns if column.name == REST]

    @property
    def origins(self) -> Origins:
        return NOTHING.union(*(column.origins for column in self.columns))


def from_rest(rest: Column, name: str) -> Origins:
    """The origins of a column that is taken to be among the unknown ones."""
    return frozenset(
        origin._replace(column=name) if origin.column == REST else origin for origin in rest.origins
    )


class KnownTables:
    """The caller's tables and those that the script has made so far."""

    def __init__(self, schemas: Mapping[str, Sequence[str]]) -> None:
        self.columns: dict[str, Sequence[str]] = {}
        self.prefix: Name = ()
        self._by_last_part: dict[str, list[str]] = {}
        for table, columns in schemas.items():
            self.learn(table, columns)

    def learn(self, table: str, columns: Sequence[str]) -> None:
        if table not in self.columns:
            self._by_last_part.setdefault(table.lower().rpartition(".")[2], []).append(table)
        self.columns[table] = columns

    def resolve(self, name: Name) -> str:
        """The one known table that the name can mean, or else the name as written."""
        missing = max(0, len(self.prefix) + 1 - len(name))
        written = ".".join(self.prefix[:missing] + name)
        if written in self.columns:
            return written
        folded = written.lower()
        candidates = self._by_last_part.get(folded.rpartition(".")[2], [])
        for matches in (
            [known for known in candidates if known.lower() == folded],
            [known for known in candidates if known.lower().endswith("." + folded)],
            [
                known
                for known in candidates
                if "." in known and folded.endswith("." + known.lower())
            ],
        ):
            if matches:
                return matches[0] if len(matches) == 1 else written
        return written

    def relation(self, table: str) -> Relation:
        names = self.columns.get(table) or (REST,)
        columns = [Column(name, frozenset((Origin(table, name),))) for name in names]
        return Relation(columns, table=table)

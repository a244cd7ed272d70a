"""Column lineage derived from SQL text, for producers that send none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Literal

from gabo.core.sql import parsing
from gabo.core.sql.ddl import Action, TableChange, read_changes
from gabo.core.sql.relations import DIRECT, REST, KnownTables, Origin, Subtype, through
from gabo.core.sql.shape import squeeze
from gabo.core.sql.statements import read_head, split_statements, used_name
from gabo.core.sql.tokens import Name, immediate_text, scan, spelling_of, words

if TYPE_CHECKING:
    from gabo.core.sql.writes import Write

__all__ = ["ColumnEdge", "DerivedLineage", "Subtype", "TableLineage", "Unparsed", "derive_lineage"]


@dataclass(frozen=True)
class ColumnEdge:
    """With no `target_column`, the source column influences the whole table."""

    target_column: str | None
    source_table: str
    source_column: str
    subtype: Subtype
    masking: bool = False

    @property
    def type(self) -> Literal["DIRECT", "INDIRECT"]:
        return "DIRECT" if self.subtype in DIRECT else "INDIRECT"


@dataclass(frozen=True)
class TableLineage:
    """One written table. `columns` are those written, as far as the SQL tells.

    It is not `complete` where a schema was missing: a star could not be expanded, a bare column
    could belong to several tables, or an INSERT's columns were named after its query's.
    """

    table: str
    sources: tuple[str, ...]
    columns: tuple[str, ...]
    edges: tuple[ColumnEdge, ...]
    complete: bool


@dataclass(frozen=True)
class Unparsed:
    text: str
    line: int
    reason: str


@dataclass(frozen=True)
class DerivedLineage:
    tables: tuple[TableLineage, ...]
    unparsed: tuple[Unparsed, ...]


def derive_lineage(
    sql: str,
    dialect: str | None,
    schemas: Mapping[str, Sequence[str]],
    default_target: str | None = None,
) -> DerivedLineage:
    """Never fails: a statement that cannot be read is reported, and the others still count.

    A table goes by its key in `schemas` if exactly one key fits, and otherwise as the SQL names
    it. A bare SELECT writes `default_target`. Lineage passes through the script's temporary
    tables, and those that it creates and then drops, and follows its renames.
    """
    script = _Script(dialect, KnownTables(schemas), default_target)
    unparsed: list[Unparsed] = []
    for statement in split_statements(sql, dialect):
        try:
            script.read(statement.text)
        except parsing.UnparsableError as error:
            unparsed.append(Unparsed(statement.text, statement.line, str(error)))
    return DerivedLineage(script.result(), tuple(unparsed))


_WRITING_VERBS = frozenset(
    (
        *("INSERT INTO", "MERGE INTO", "UPDATE", "DELETE FROM", "SELECT INTO"),
        *("CREATE TABLE", "CREATE VIEW", "CREATE MATERIALIZED VIEW"),
    )
)
_WITHOUT_LINEAGE = words(
    """alter analyze begin comment commit create deallocate deny describe drop end explain grant
    lock optimize prepare refresh release rename reset revoke rollback savepoint set show start
    truncate use vacuum"""
)
# These let a select list use its own earlier aliases.
_LATERAL_ALIASES = words("snowflake redshift duckdb spark databricks clickhouse teradata")


@dataclass
class _Written:
    """What the script has put in a table so far. The key None holds the whole-table influences."""

    origins: dict[str | None, set[Origin]] = field(default_factory=dict)
    sources: set[str] = field(default_factory=set)
    complete: bool = True
    created: bool = False
    temporary: bool = False


class _Script:
    def __init__(self, dialect: str | None, known: KnownTables, default_target: str | None) -> None:
        self._dialect = dialect
        self._spelling = spelling_of(dialect)
        self._known = known
        self._default_target = default_target
        self._written: dict[str, _Written] = {}

    def read(self, text: str, *, nested: bool = False) -> None:
        text = squeeze(text, self._spelling)
        spans = list(islice(scan(text, self._spelling), parsing.MAX_TOKENS + 1))
        tokens = [token for token, _, _ in spans]
        if tokens[:2] == ["execute", "immediate"] and len(tokens) > 2 and not nested:
            self.read(immediate_text(tokens[2]) or "", nested=True)
            return
        head = read_head(tokens)
        if head.verb in _WRITING_VERBS or head.verb == "SELECT":
            if not head.is_read or self._default_target:
                self._trace(parsing.plain_text(text, spans), tokens)
        elif head.verb == "USE":
            if name := used_name(tokens):
                self._known.prefix = self._known.prefix[: -len(name)] + self._folded(name)
        elif head.verb.split()[0].lower() in _WITHOUT_LINEAGE:
            for change in read_changes(tokens) or ():
                self._apply(change)
        else:
            raise parsing.UnparsableError("unsupported statement")

    def _folded(self, name: Name) -> Name:
        """Tokens are in lower case, where sqlglot spells a bare name as the engine does."""
        case = self._spelling.bare_case
        return tuple(case(part) if case and part.islower() else part for part in name)

    def _trace(self, text: str, tokens: list[str]) -> None:
        tree = parsing.parse(text, tokens, self._dialect)
        from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

        from gabo.core.sql.tracing import Tracer
        from gabo.core.sql.writes import write_of

        lateral_aliases = (self._dialect or "").lower() in _LATERAL_ALIASES
        tracer = Tracer(self._known, lateral_aliases=lateral_aliases)
        try:
            tree = normalize_identifiers(tree, dialect=parsing.dialect_named(self._dialect))
            write = write_of(tree, tracer, self._default_target)
        except (RecursionError, AttributeError, LookupError, TypeError, ValueError):
            # sqlglot accepts much that no engine would, and builds trees with parts missing.
            raise parsing.UnparsableError("unsupported syntax") from None
        if write is not None:
            self._record(write, tracer.tables, tracer.complete)

    def _record(self, write: "Write", sources: set[str], complete: bool) -> None:
        written = self._written.setdefault(write.table, _Written())
        written.sources |= sources
        written.complete &= complete
        written.created |= write.creates
        written.temporary |= write.temporary
        written.origins.setdefault(None, set()).update(write.rows)
        known = self._known.columns.get(write.table) or ()
        spelt = {name.lower(): name for name in known} | {name: name for name in known}
        names = []
        for position, (name, origins) in enumerate(write.columns):
            if not name and write.creates and len(known) == len(write.columns):
                name = known[position]
            names.append(spelt.get(name) or spelt.get(name.lower(), name))
            written.origins.setdefault(names[-1], set()).update(origins)
        if write.creates:
            self._known.learn(write.table, (known or names) if REST in names else names)

    def _apply(self, change: TableChange) -> None:
        table = self._known.resolve(self._folded(change.table))
        written = self._written.get(table)
        if change.action == Action.DROP and written and written.created:
            self._pass_through(table)
        elif change.new_table and written:
            new = self._known.resolve(self._folded(change.new_table))
            self._written[new] = self._written.pop(table)
            self._known.learn(new, self._known.columns.get(table, ()))
        elif change.column and (columns := self._known.columns.get(table)):
            self._known.learn(table, _altered(columns, change))

    def _pass_through(self, table: str) -> None:
        """Forgets a table, joining what it was made from to what was made from it."""
        gone = self._written.pop(table)
        made_of = {name and name.lower(): origins for name, origins in gone.origins.items()}
        for written in self._written.values():
            if table not in written.sources:
                continue
            written.sources = (written.sources | gone.sources) - {table}
            written.complete &= gone.complete
            written.origins[None] |= gone.origins[None]
            for origins in written.origins.values():
                for origin in [origin for origin in origins if origin.table == table]:
                    earlier = made_of.get(origin.column.lower())
                    if earlier is None:
                        rest = made_of.get(REST, ())
                        earlier = {other._replace(column=origin.column) for other in rest}
                    origins |= through(earlier, origin.subtype, origin.masking)
                origins -= {origin for origin in origins if origin.table == table}

    def result(self) -> tuple[TableLineage, ...]:
        for table in [table for table, written in self._written.items() if written.temporary]:
            if any(table in written.sources for written in self._written.values()):
                self._pass_through(table)
        return tuple(_lineage(table, written) for table, written in self._written.items())


def _altered(columns: Sequence[str], change: TableChange) -> list[str]:
    name = change.column or ""
    if change.action == Action.ADD_COLUMN and "." not in name:
        return [*columns] if name.lower() in map(str.lower, columns) else [*columns, name]
    if change.action == Action.DROP_COLUMN:
        return [column for column in columns if column.lower() != name.lower()]
    return [change.new_column or c if c.lower() == name.lower() else c for c in columns]


def _lineage(table: str, written: _Written) -> TableLineage:
    edges: list[ColumnEdge] = []
    complete = written.complete
    for column, origins in written.origins.items():
        for origin in sorted(origins):
            if column in ("", REST) or origin.column == REST:
                complete = False
            # A value that also arrives in the clear is not masked.
            elif not (origin.masking and origin._replace(masking=False) in origins):
                edges.append(ColumnEdge(column, *origin))
    columns = tuple(name for name in written.origins if name and name != REST)
    return TableLineage(table, tuple(sorted(written.sources)), columns, tuple(edges), complete)

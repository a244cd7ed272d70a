"""Resolves table names in SQL against the server's tables and those that the SQL creates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from gabo.client import Client
from gabo.core.answers.capture import CaptureQuestion, KnownTable
from gabo.core.events.generated import facet
from gabo.core.names import Name
from gabo.core.sql.columns import DerivedLineage, TableLineage, derive_lineage
from gabo.core.sql.dialects import in_engine_case
from gabo.core.sql.locations import dataset_at

_NAMES_PER_REQUEST = 2000
_HEAD_TOKENS = 40

Schemas = dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class NameDefaults:
    """The catalog and the schema of names that lack them."""

    catalog: str | None = None
    schema: str | None = None
    search_path: tuple[str, ...] = ()
    """If given, a bare name is in the first of these that has the table, or in the only one."""

    @property
    def schemas(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (*self.search_path, self.schema))))

    def in_engine_case(self, dialect: str | None) -> "NameDefaults":
        """Spell the catalog and the schema as the engine stores names that have no quotes."""
        catalog, schema = (it and in_engine_case(it, dialect) for it in (self.catalog, self.schema))
        return replace(self, catalog=catalog, schema=schema)

    def fill(self, name: str) -> str:
        if dataset_at(name) or name.startswith(("#", "@")):
            return name
        if "." not in name and self.schema:
            name = f"{self.schema}.{name}"
        return f"{self.catalog}.{name}" if self.catalog and name.count(".") == 1 else name


class KnownTables:
    def __init__(self, client: Client | None, namespace: str) -> None:
        self.namespace = namespace
        self._client = client
        self._fetched: set[str] = set()
        self._recorded: set[str] = set()
        self._on_server: dict[str, KnownTable] = {}
        self._by_leaf: defaultdict[str, Schemas] = defaultdict(dict)

    def fetch(self, names: Iterable[str]) -> None:
        if self._client is None:
            return
        new = sorted(it for it in set(names) - self._fetched if not dataset_at(it))
        self._fetched.update(new)
        for start in range(0, len(new), _NAMES_PER_REQUEST):
            question = CaptureQuestion(
                namespace=self.namespace, tables=new[start : start + _NAMES_PER_REQUEST]
            )
            for table in self._client.capture_context(question).tables:
                self._by_leaf[_leaf(table.name)].setdefault(table.name, tuple(table.columns))
                self._on_server[table.name] = table

    def record(self, name: str, columns: Sequence[str]) -> None:
        """Note a table's columns as its source lists them. Scanned DDL does not change these."""
        self._fetched.add(name)
        self._recorded.update([name] if columns else ())
        known = self._by_leaf[_leaf(name)]
        known[name] = tuple(columns) or known.get(name, ())

    def define(self, name: str, columns: Sequence[str], *, adds: bool) -> None:
        """Note the columns that DDL gives a table. With `adds`, reported ones stay too."""
        if name not in self._recorded:
            live = self._on_server.get(name)
            kept = live.columns if adds and live and not live.only_scanned else []
            new = (it for it in columns if it.lower() not in map(str.lower, kept))
            known = self._by_leaf[_leaf(name)]
            known[name] = (*kept, *new) or known.get(name, ())

    def on_server(self, name: str) -> KnownTable | None:
        return self._on_server.get(name)

    def knows(self, name: str) -> bool:
        return name in self._by_leaf[_leaf(name)]

    def columns(self, name: str) -> tuple[str, ...]:
        return self._by_leaf[_leaf(name)].get(name, ())

    def full_name(self, name: str, defaults: NameDefaults) -> str:
        """Return the only known table that the name can mean, or else fill in the defaults."""
        if dataset_at(name):
            return name
        if defaults.search_path and "." not in name:
            for schema in (*defaults.search_path, None):
                if self.knows(
                    found := self.full_name(name, NameDefaults(defaults.catalog, schema))
                ):
                    return found
        name = defaults.fill(name)
        known, folded = self._by_leaf[_leaf(name)], name.lower()
        fitting = [it for it in known if it.lower() == folded] or [
            it for it in known if it.lower().endswith(f".{folded}")
        ]
        return fitting[0] if len(fitting) == 1 and name not in known else name

    def schemas(self, names: Iterable[str], defaults: NameDefaults) -> Schemas:
        full_names = sorted({self.full_name(name, defaults) for name in names})
        return {name: self.columns(name) for name in full_names}

    def with_full_names(self, found: DerivedLineage, defaults: NameDefaults) -> list[TableLineage]:
        """Rewrite lineage so that every table has its full name."""
        return [
            replace(
                written,
                table=self.full_name(written.table, defaults),
                sources=tuple(sorted({self.full_name(name, defaults) for name in written.sources})),
                edges=tuple(
                    structs.replace(edge, source_table=self.full_name(edge.source_table, defaults))
                    for edge in written.edges
                ),
            )
            for written in found.tables
        ]

    def dataset(self, name: str, **facets: Any) -> dict[str, Any]:
        return self._name(name) | {"facets": facets}

    def _name(self, name: str) -> dict[str, Any]:
        """Name a table, or a file such as COPY reads."""
        return (dataset_at(name, self.namespace) or Name(self.namespace, name))._asdict()

    def output(self, written: TableLineage) -> dict[str, Any]:
        """Build an event's output dataset, with its column lineage."""
        sources: defaultdict[str | None, list[dict[str, Any]]] = defaultdict(list)
        for edge in written.edges:
            step = {"type": edge.type, "subtype": str(edge.subtype), "masking": edge.masking}
            source = self._name(edge.source_table)
            sources[edge.target_column].append(
                source | {"field": edge.source_column, "transformations": [step]}
            )
        rows = sources.pop(None, None)
        if not sources and not rows:
            return self.dataset(written.table)
        fields = {column: {"inputFields": found} for column, found in sources.items()}
        return self.dataset(written.table, columnLineage=facet(fields=fields, dataset=rows))


def names_in(sql: str, dialect: str, target: str | None = None) -> frozenset[str]:
    """List the table names as the script spells them, to look them up on the server."""
    found = derive_lineage(sql, dialect, {}, target)
    written = (name for it in found.tables for name in (it.table, *it.sources))
    return frozenset((*written, *found.tables_named))


def _leaf(name: str) -> str:
    return Name("", name).leaf

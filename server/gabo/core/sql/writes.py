"""Trace what one statement writes or returns, and from which columns. Imports sqlglot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace
from sqlglot import exp

from gabo.core.sql.expressions import files_read
from gabo.core.sql.from_clause import add_from_item, add_joins, read_files
from gabo.core.sql.parsing import OUTPUT_INTO, UnparsableError, table_name
from gabo.core.sql.relations import (
    NO_SOURCES,
    Column,
    KnownTables,
    Relation,
    Sources,
    Value,
    add_step,
    find_columns,
    has_unknown,
    match_by_position,
    sources_of,
    stored_column,
)
from gabo.core.sql.results import UNKNOWN_COLUMNS, Reason, Subtype, Uncertainty, Usage
from gabo.core.sql.scopes import FromItem, Scope
from gabo.core.sql.tracing import QueryTracer

_CHANGES_ROWS = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


@dataclass
class Write:
    """The columns that a statement puts in a table or, with no `table`, returns to its client.

    `columns` may name a column twice, as a MERGE that both updates and inserts it does.
    """

    table: str | None
    columns: list[Column] = field(default_factory=list)
    rows: Sources = NO_SOURCES
    creates: bool = False
    temporary: bool = False


class StatementTracer(QueryTracer):
    """Also traces CREATE, INSERT, UPDATE, DELETE and MERGE, the last four even inside a CTE."""

    def __init__(
        self, known: KnownTables, dialect: str | None, variables: Mapping[str, Value]
    ) -> None:
        super().__init__(known, dialect, variables)
        self._writes: list[Write] = []

    def statement(self, tree: exp.Expr, default_target: str | None) -> list[Write]:
        if isinstance(tree, exp.Create) and tree.kind in ("TABLE", "VIEW"):
            self._create(tree)
        elif isinstance(tree, _CHANGES_ROWS):
            returned = self.query(tree, None)
            if target := tree.meta.get(OUTPUT_INTO):
                table, names = self._target(target), _column_list(target)
                self._name_targets(table, names)
                columns = returned.columns
                columns = (
                    self._place(columns, names) if names else self._place_in_table(columns, table)
                )
                self._writes.append(Write(table, columns, returned.rows))
            elif returned.columns:
                self._writes.append(Write(None, returned.columns, returned.rows))
        elif isinstance(tree, exp.Query | exp.Values):
            self._select_statement(tree, default_target)
        else:
            raise UnparsableError("unsupported syntax")
        self.check_all_traced(tree)
        return self._writes

    def query(self, node: exp.Expr, parent: Scope | None) -> Relation:
        """Trace a query. For a statement that changes rows, the result is what RETURNING gives."""
        if not isinstance(node, _CHANGES_ROWS):
            return super().query(node, parent)
        scope = self.open_scope(node, parent)
        if isinstance(node, exp.Insert):
            write = self._insert(node, scope)
        elif isinstance(node, exp.Merge):
            write = self._merge(node, scope)
        else:
            write = self._update_or_delete(node, scope)
        self._writes.append(write)
        returning = node.args.get("returning")
        if not returning:
            return Relation()

        def after_write(column: Column) -> Column:
            if not any(table == write.table for table, _ in column.stored_as):
                return column
            written = (
                write.columns if column.is_unknown else find_columns(write.columns, column.name)
            )
            return column._replace(sources=column.sources | sources_of(written))

        self.findings.targets_read.add(write.table or "")
        before = self.known.columns_of(write.table or "")
        scope.columns = list(map(after_write, scope.columns))
        for item in scope.items:
            item.columns = list(map(after_write, item.columns))
        if self.rules.output_clause:
            scope.items.append(FromItem(("deleted",), before, write.table))
            scope.items.append(FromItem(("inserted",), [*map(after_write, before)], write.table))
        columns = [c for item in returning.expressions for c in self.select_item(item, scope)]
        return Relation(columns, write.rows)

    def _select_statement(self, tree: exp.Expr, default_target: str | None) -> None:
        first = tree
        while isinstance(first, exp.SetOperation | exp.Subquery):
            first = first.this
        into = first.args.get("into")
        result = self.query(tree, None)
        write = Write(default_target, result.columns, result.rows, default_target is not None)
        if into:
            write.creates, write.temporary = True, bool(into.args.get("temporary"))
            write.table = self._new_table(into.this, write.temporary)
            write.temporary |= write.table.startswith(("#", "@"))
        self._writes.append(write)

    def _new_table(self, node: exp.Expr, temporary: bool) -> str:
        """Name a table that is being created. A temporary one hides any other of its name."""
        table = node.this if isinstance(node, exp.Schema) else node
        name = table_name(table) if isinstance(table, exp.Table) else ()
        if temporary and name and self.known.may_hold_temporary(name[:-1]):
            self.known.temporary.setdefault(table.name.lower(), table.name)
        return self._target(node)

    def _target(self, node: exp.Expr) -> str:
        table = node.this if isinstance(node, exp.Schema) else node
        if not isinstance(table, exp.Table) or not table_name(table):
            raise UnparsableError("the target is not a table")
        self.mark_traced(table)
        if paths := files_read(table.this, table, self.rules):
            return self.known.resolve_path(paths[0])
        name, candidates = self.known.resolve(table_name(table))
        self.findings.uncertainties.update(
            Uncertainty(Reason.AMBIGUOUS_TABLE, f"the name {name} fits several tables", candidate)
            for candidate in candidates
        )
        return name

    def _target_item(self, node: exp.Expr, table: str) -> FromItem:
        """Return the target as its own statement reads it, which does not make it a source."""
        node = node.this if isinstance(node, exp.Schema) else node
        assert isinstance(node, exp.Table)
        name = (node.alias,) if node.alias else table_name(node)
        return FromItem(tuple(part.lower() for part in name), self.known.columns_of(table), table)

    def _name_targets(self, table: str, names: Sequence[str]) -> None:
        """Record the columns of an INSERT's list or of a SET clause as named."""
        columns = self.known.columns_of(table)
        for name in (name for name in names if name and name != UNKNOWN_COLUMNS):
            named = find_columns(columns, name) or [stored_column(table, name)]
            self.findings.refer(named, Usage.NAMED)

    def _create(self, tree: exp.Create) -> None:
        names = _column_list(tree.this)
        clone = tree.args.get("clone")
        query = clone.this if clone else tree.expression
        # Constraints and table options name the new table's own columns.
        for definition in filter(None, (tree.this, tree.args.get("properties"))):
            self.mark_traced(*definition.walk(prune=lambda node: isinstance(node, exp.Query)))
        if tree.find(exp.ExecuteAsProperty):
            raise UnparsableError("the query of a prepared statement is not in the text")
        if query is None and tree.kind == "VIEW":
            # Spark's `USING csv OPTIONS (path '...')`.
            options = (it for it in tree.find_all(exp.Property) if it.name.lower() == "path")
            if not (paths := [option.text("value") for option in options]):
                raise UnparsableError("a view without a query is not traced")
            result = read_files(self, tree.this, paths)
        elif query is None:
            result = Relation(self._defined_columns(tree))
        else:
            result = self.rename(self.query(query, self.open_scope(tree, None)), names)
        if tree.kind == "VIEW" and self.rules.views_expand_stars:
            # Positions are settled when the view is created, so later shifts do not matter.
            kept = (
                it
                for it in self.findings.references
                if it.usage is not Usage.BY_POSITION or it.column == UNKNOWN_COLUMNS
            )
            self.findings.references = {replace(it, usage=Usage.NAMED) for it in kept}
        temporary = tree.find(exp.TemporaryProperty) is not None
        table = self._new_table(tree.this, temporary)
        temporary |= table.startswith(("#", "@"))
        self._writes.append(Write(table, result.columns, result.rows, True, temporary))
        # ClickHouse's materialized view inserts into the table after TO, by name.
        if to := tree.find(exp.ToTableProperty):
            self._writes.append(Write(self._target(to.this), result.columns, result.rows))
            self._name_targets(self._target(to.this), [it.name for it in result.columns])

    def _defined_columns(self, tree: exp.Create) -> list[Column]:
        """List the columns of a CREATE TABLE that has no query.

        LIKE copies only names. A child table shares its columns with its parent, and so has edges.
        """

        def columns_of(table: exp.Expr) -> list[Column]:
            scope = Scope()
            add_from_item(self, table.this if isinstance(table, exp.Schema) else table, scope)
            self.findings.refer(scope.columns, Usage.STAR)
            return scope.columns

        columns: list[Column] = []
        if parents := tree.find(exp.InheritsProperty, exp.PartitionedOfProperty):
            for parent in parents.expressions or [parents.this]:
                columns += columns_of(parent)
        items = tree.this.expressions if isinstance(tree.this, exp.Schema) else []
        properties = tree.args["properties"].expressions if tree.args.get("properties") else []
        for item in (*items, *properties):
            if isinstance(item, exp.LikeProperty):
                columns += (Column(column.name) for column in columns_of(item.this))
            elif isinstance(item, exp.Identifier | exp.ColumnDef):
                columns.append(Column(item.name))
            elif isinstance(item, exp.PartitionedByProperty):
                columns += (Column(column.name) for column in item.find_all(exp.ColumnDef))
        return columns

    def _insert(self, tree: exp.Insert, scope: Scope) -> Write:
        query = tree.expression or tree.args.get("source")
        result = self.query(query, scope.parent) if query else Relation()
        if isinstance(tree.this, exp.Directory):
            path = self.known.resolve_path(tree.this.name)
            return Write(path, result.columns, result.rows, creates=True)
        table = self._target(tree.this)
        # Hive's `PARTITION (a = 1, b)` fixes a, and takes b from the end of the query.
        partition = tree.this.find(exp.Partition) or tree.args.get("partition")
        keys = partition.expressions if partition else []
        self.mark_traced(*(key.this if isinstance(key, exp.EQ) else key for key in keys))
        fixed = [key.this.name for key in keys if isinstance(key, exp.EQ)]
        dynamic = [key.name for key in keys if isinstance(key, exp.Column)]
        names = _column_list(tree.this)
        self._name_targets(table, names + fixed + dynamic)
        write = Write(table, result.columns, result.rows)
        if tree.args.get("by_name"):
            write.columns = self._place_by_name(result.columns, table)
        elif names:
            names += (name for name in dynamic if name not in names)
            write.columns = self._place(result.columns, names)
        elif query:
            write.columns = self._place_in_table(result.columns, table, skipping=fixed)
        own = self._target_item(tree.this, table)
        scope.add(own)
        write.rows |= self.value(tree.args.get("where"), scope, Subtype.FILTER)
        if any(map(tree.args.get, ("conflict", "ignore", "alternative"))):
            self._on_conflict(tree.args.get("conflict") or exp.OnConflict(), write, own, scope)
        return write

    def _on_conflict(self, clause: exp.Expr, write: Write, own: FromItem, scope: Scope) -> None:
        """Trace an upsert. Where it does not list its key, any inserted column may be the key."""
        self.findings.targets_read.add(own.table or "")
        incoming = [
            Column(column.name, sources_of(find_columns(write.columns, column.name)))
            for column in (write.columns if has_unknown(own.columns) else own.columns)
        ]
        if keys := clause.args.get("conflict_keys"):
            existing = self.values([*keys, clause.args.get("index_predicate")], scope, Subtype.JOIN)
            compared = [c for key in existing for c in find_columns(incoming, key.column)]
        else:
            compared = write.columns
            stored = (c for it in compared for c in find_columns(own.columns, it.name))
            existing = sources_of(own.columns if has_unknown(own.columns) else stored)
        write.rows |= add_step(existing | sources_of(compared), Subtype.JOIN)
        both = Scope(scope.parent, items=[own, FromItem(("excluded",), incoming)])
        both.columns = own.columns
        write.rows |= self.value(clause.args.get("where"), both, Subtype.FILTER)
        assigned = self._assignments(clause.expressions, own, both)
        # MySQL writes `excluded.a` as `VALUES(a)`.
        for item in clause.expressions:
            calls = (it for it in item.find_all(exp.Anonymous) if it.name.lower() == "values")
            for name in (argument.name for call in calls for argument in call.expressions):
                assigned.append(Column(item.this.name, self.names.resolve_among((name,), incoming)))
        write.columns = write.columns + assigned

    def _place(self, columns: list[Column], names: Sequence[str]) -> list[Column]:
        """Match a query's columns to a list of target columns, by position."""
        self.findings.refer(columns, Usage.BY_POSITION)
        if has_unknown(columns):
            return match_by_position([Column(name) for name in names], columns)
        if len(names) != len(columns):
            self.doubt_positions(columns)
        if len(names) < len(columns):
            return columns
        return [Column(name, it.sources) for name, it in zip(names, columns, strict=False)]

    def _place_by_name(self, columns: list[Column], table: str) -> list[Column]:
        """Match a query's columns to the target's by name. Unknown ones may have any other name."""
        named = [column for column in columns if not column.is_unknown]
        self._name_targets(table, [column.name for column in named])
        targets = self.known.columns_of(table)
        if has_unknown(targets):
            return columns
        return columns + [
            unknown.assume_named(target.name)
            for unknown in columns
            for target in targets
            if unknown.is_unknown and not find_columns(named, target.name)
        ]

    def _place_in_table(
        self, columns: list[Column], table: str, skipping: Sequence[str] = ()
    ) -> list[Column]:
        """Match a query's columns to the target's own, for an INSERT without a column list."""
        skipped = {name.lower() for name in skipping}
        targets = [it for it in self.known.columns_of(table) if it.name.lower() not in skipped]
        if has_unknown(targets):
            self.findings.refer(columns, Usage.BY_POSITION)
            detail = f"the schema of {table} is not known, so the query's column names are used"
            self.findings.doubt(Reason.UNKNOWN_TARGET_COLUMN, detail, sources_of(columns))
            detail = f"an INSERT fills the columns of {table} by position"
            self.findings.doubt(Reason.POSSIBLE_COLUMN, detail, sources_of(targets))
            return columns
        if self.rules.postgres_column_lists and not has_unknown(columns):
            targets = targets[: len(columns)]
        self.findings.refer(targets, Usage.BY_POSITION)
        return self._place(columns, [target.name for target in targets])

    def _assignments(self, items: Sequence[exp.Expr], own: FromItem, scope: Scope) -> list[Column]:
        """Trace a SET clause: `a = x`, `(a, b) = (x, y)` or `(a, b) = (SELECT ...)`."""
        columns: list[Column] = []
        for item in items:
            if not isinstance(item, exp.EQ):
                self.unsupported("this form of assignment")
                continue
            left, right = item.this, item.expression
            lefts = left.expressions if isinstance(left, exp.Tuple) else [left]
            targets = [self._assigned_column(it.unnest(), own, scope) for it in lefts]
            if len(targets) == 1:
                result = Relation([Column("", self.value(right, scope))])
            elif isinstance(right, exp.Subquery):
                result = self.query(right, scope)
            else:
                result = Relation(
                    [c for v in right.expressions for c in self.select_item(v, scope)]
                )
            placed = self._place(result.columns, [target.name for target in targets])
            columns += targets + [Column(it.name, it.sources | result.rows) for it in placed]
        return columns

    def _assigned_column(self, node: exp.Expr, own: FromItem, scope: Scope) -> Column:
        """Return the column left of `=`. Setting `a[i]` or `a.field` keeps the rest of a."""
        column = node.find(exp.Column, bfs=False)
        if column is None:
            raise UnparsableError("unsupported syntax")
        self.mark_traced(column)
        parts = tuple(part.name for part in column.parts)
        items = scope.find_items(parts[:-1])
        is_field = len(parts) > 1 and not items
        name = parts[0] if is_field else parts[-1]
        is_others = items[0].table != own.table if items else not find_columns(own.columns, name)
        if is_others and (items or scope.lists_column(name)):
            self.unsupported("an UPDATE of several tables")
        self._name_targets(own.table or "", [name])
        if not is_field and column is node:
            return Column(name)
        kept = self.names.resolve_among((name,), own.columns, own.table)
        indexes = (it for bracket in node.find_all(exp.Bracket) for it in bracket.expressions)
        chosen = self.values(indexes, scope, Subtype.CONDITIONAL)
        return Column(name, add_step(kept, Subtype.TRANSFORMATION) | chosen)

    def _update_or_delete(self, tree: exp.Expr, scope: Scope) -> Write:
        target = tree.this
        clause = tree.args.get("from_")
        items = [clause.this] if clause else list(tree.args.get("using") or ())
        if named := tree.args.get("tables"):
            target, items = named[0], [tree.this, *items] if tree.this else items
        self.mark_traced(target)
        # In T-SQL and MySQL the target may be an alias that the FROM clause defines.
        tables = (
            node
            for item in items
            for node in item.walk(prune=lambda node: isinstance(node, exp.Select))
            if isinstance(node, exp.Table) and not target.db and not target.alias
        )
        defined = next((it for it in tables if it.alias_or_name == target.name), None)
        table = self._target(defined or target)
        if scope.find_cte(table.lower()) and not self.rules.postgres_column_lists:
            self.unsupported("changing rows through a CTE")
        self.findings.targets_read.add(table)
        own = self._target_item(defined or target, table)
        if defined is None:
            scope.add(own)
            add_joins(self, target, scope, 0)
        for item in items:
            add_from_item(self, item, scope)
        if defined is not None:
            self.findings.sources.discard(table)
        columns = self._assignments(tree.expressions, own, scope)
        rows = self.value(tree.args.get("where"), scope, Subtype.FILTER)
        return Write(table, columns, rows | self.order_and_limit(tree, scope) | scope.rows)

    def _merge(self, tree: exp.Merge, both: Scope) -> Write:
        table = self._target(tree.this)
        self.findings.targets_read.add(table)
        own = self._target_item(tree.this, table)
        add_from_item(self, tree.args["using"], both)
        incoming = Scope(both.parent, items=[*both.items], columns=[*both.columns])
        existing = Scope(both.parent, items=[own], columns=own.columns)
        both.add(own)
        write = Write(table, rows=both.rows | self.value(tree.args.get("on"), both, Subtype.JOIN))
        for when in tree.args["whens"].expressions:
            then = when.args["then"]
            # A row that matched nothing has only the columns of its own side.
            unmatched = existing if when.args.get("source") else incoming
            scope = both if when.args.get("matched") else unmatched
            conditions = (when.args.get("condition"), then.args.get("where"))
            write.rows |= self.values(conditions, scope, Subtype.FILTER)
            if isinstance(then, exp.Insert) and isinstance(then.expression, exp.Tuple):
                row = [c for it in then.expression.expressions for c in self.select_item(it, scope)]
                listed = then.this.expressions if then.this else []
                self.mark_traced(*listed)
                self._name_targets(table, names := [column.name for column in listed])
                write.columns += (
                    self._place(row, names) if names else self._place_in_table(row, table)
                )
            elif isinstance(then, exp.Update) and then.find(exp.EQ):
                write.columns += self._assignments(then.expressions, own, scope)
            elif isinstance(then, exp.Insert) and isinstance(then.this, exp.Tuple):
                # DEFAULT VALUES takes nothing from the source.
                self.mark_traced(*(it for it in then.this.expressions if it.name == "default"))
            elif isinstance(then, exp.Insert) and isinstance(then.this, exp.Var):
                # BigQuery's INSERT ROW goes by position.
                write.columns += self._place_in_table(incoming.columns, table)
            elif isinstance(then, exp.Insert | exp.Update):
                # INSERT * and UPDATE SET * go by name.
                self.mark_traced(*then.find_all(exp.Star))
                self.findings.refer(incoming.columns + own.columns, Usage.STAR)
                write.columns += (
                    incoming.columns
                    if has_unknown(own.columns)
                    else [
                        Column(it.name, self.names.resolve_among((it.name,), incoming.columns))
                        for it in own.columns
                    ]
                )
        return write


def _column_list(node: exp.Expr) -> list[str]:
    if not isinstance(node, exp.Schema):
        return node.alias_column_names
    return [c.name for c in node.expressions if isinstance(c, exp.Identifier | exp.ColumnDef)]

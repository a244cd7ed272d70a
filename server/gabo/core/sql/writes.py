"""What one statement writes, and from what. Imports sqlglot."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from gabo.core.sql.parsing import UnparsableError, name_of
from gabo.core.sql.relations import NOTHING, REST, Column, Origins, Relation, Subtype
from gabo.core.sql.reshaping import by_position, renamed
from gabo.core.sql.scopes import Scope, Source, column_among
from gabo.core.sql.tracing import Tracer


@dataclass
class Write:
    """`columns` may name a column twice, as a MERGE that both updates and inserts it does."""

    table: str
    columns: list[Column] = field(default_factory=list)
    rows: Origins = NOTHING
    creates: bool = False
    temporary: bool = False


def write_of(tree: exp.Expr, tracer: Tracer, default_target: str | None) -> Write | None:
    if isinstance(tree, exp.Create):
        return _create(tree, tracer)
    if isinstance(tree, exp.Insert):
        return _insert(tree, tracer)
    if isinstance(tree, exp.Merge):
        return _merge(tree, tracer)
    if isinstance(tree, exp.Update | exp.Delete):
        return _change(tree, tracer)
    if not isinstance(tree, exp.Query | exp.Values):
        raise UnparsableError("unsupported syntax")
    into = tree.args.get("into")
    table = _target(into.this, tracer) if into else default_target
    if table is None:
        return None
    result = tracer.query(tree, None)
    temporary = bool(into and (into.args.get("temporary") or into.this.this.args.get("temporary")))
    return Write(table, result.columns, result.rows, creates=True, temporary=temporary)


def _target(node: exp.Expr, tracer: Tracer) -> str:
    table = node.this if isinstance(node, exp.Schema) else node
    if not isinstance(table, exp.Table) or not name_of(table):
        raise UnparsableError("the target is not a table")
    return tracer.known.resolve(name_of(table))


def _listed(node: exp.Expr) -> list[str]:
    if not isinstance(node, exp.Schema):
        return node.alias_column_names
    return [c.name for c in node.expressions if isinstance(c, exp.Identifier | exp.ColumnDef)]


def _create(tree: exp.Create, tracer: Tracer) -> Write:
    table, names = _target(tree.this, tracer), _listed(tree.this)
    clone = tree.args.get("clone")
    query = clone.this if clone else tree.expression
    if query is None:
        partitions = tree.find(exp.PartitionedByProperty)
        defined = partitions.find_all(exp.ColumnDef) if partitions else ()
        columns = [Column(name) for name in (*names, *(column.name for column in defined))]
        like = tree.find(exp.LikeProperty)
        result = Relation([Column(REST), *columns] if like else columns)
    else:
        traced = tracer.query(query, tracer.with_ctes(tree, None))
        tracer.complete = tracer.complete and not (names and traced.rests)
        result = renamed(traced, names)
    temporary = tree.find(exp.TemporaryProperty) is not None
    return Write(table, result.columns, result.rows, creates=True, temporary=temporary)


def _insert(tree: exp.Insert, tracer: Tracer) -> Write:
    write = Write(_target(tree.this, tracer))
    query = tree.expression or tree.args.get("source")
    if not query:
        return write
    scope = tracer.with_ctes(tree, None)
    result = tracer.query(query, scope)
    write.rows = result.rows
    partition = tree.this.find(exp.Partition) or tree.args.get("partition")
    keys = partition.expressions if partition else []
    fixed = {key.this.name.lower() for key in keys if isinstance(key, exp.EQ)}
    names = _listed(tree.this)
    if names:
        names += (key.name for key in keys if isinstance(key, exp.Column) and key.name not in names)
    elif not tree.args.get("by_name"):
        names = [n for n in tracer.known.columns.get(write.table, ()) if n.lower() not in fixed]
    write.columns = result.columns if tree.args.get("by_name") else _place(result, names, tracer)
    if conflict := tree.args.get("conflict"):
        target = tree.this.this if isinstance(tree.this, exp.Schema) else tree.this
        scope.sources.append(_own_source(target, write.table, tracer))
        scope.sources.append(Source(("excluded",), Relation(list(write.columns))))
        write.columns = write.columns + _assignments(conflict.expressions, scope, tracer)
    return write


def _place(result: Relation, names: Sequence[str], tracer: Tracer) -> list[Column]:
    """Matches a query's columns to the target's by position."""
    if not names or REST in names or len(names) < len(result.columns):
        # With the target's columns unknown, the query's own names are the best there is.
        tracer.complete = tracer.complete and not result.origins
        return result.columns
    placed = by_position(result, len(names))
    tracer.complete = tracer.complete and None not in placed
    return [Column(n, column.origins) for n, column in zip(names, placed, strict=False) if column]


def _own_source(node: exp.Table, table: str, tracer: Tracer) -> Source:
    """The target as its own statement reads it, which does not make it a source table."""
    name = (node.alias,) if node.alias else name_of(node)
    return Source(tuple(part.lower() for part in name), tracer.known.relation(table))


def _assignments(items: Sequence[exp.Expr], scope: Scope, tracer: Tracer) -> list[Column]:
    columns: list[Column] = []
    for item in items:
        if not isinstance(item, exp.EQ):
            continue
        left, right = item.this, item.expression
        if not isinstance(left, exp.Tuple):
            columns.append(Column(left.unnest().name, tracer.value(right, scope)))
            continue
        if isinstance(right, exp.Subquery):
            result = tracer.query(right, scope)
        else:
            result = Relation([Column("", tracer.value(v, scope)) for v in right.expressions])
        placed = _place(result, [column.name for column in left.expressions], tracer)
        columns += (Column(name, origins | result.rows) for name, origins in placed)
    return columns


def _change(tree: exp.Update | exp.Delete, tracer: Tracer) -> Write:
    scope = tracer.with_ctes(tree, None)
    target = tree.this
    clause = tree.args.get("from_")
    items = [clause.this] if clause else list(tree.args.get("using") or ())
    if named := tree.args.get("tables"):
        target, items = named[0], [tree.this, *items] if tree.this else items
    # In T-SQL and MySQL the target may be an alias that the FROM clause defines.
    tables = (table for item in items for table in item.find_all(exp.Table))
    defined = next((t for t in tables if not target.db and t.alias_or_name == target.name), None)
    write = Write(_target(defined or target, tracer))
    if defined is None:
        scope.sources.append(_own_source(target, write.table, tracer))
    for item in (*(target.args.get("joins") or ()), *items):
        tracer.add_source(item, scope)
    if defined is not None:
        tracer.tables.discard(write.table)
    write.columns = _assignments(tree.expressions, scope, tracer)
    write.rows = scope.rows | tracer.value(tree.args.get("where"), scope, Subtype.FILTER)
    return write


def _merge(tree: exp.Merge, tracer: Tracer) -> Write:
    write = Write(_target(tree.this, tracer))
    incoming = tracer.with_ctes(tree, None)
    tracer.add_source(tree.args["using"], incoming)
    own = _own_source(tree.this, write.table, tracer)
    both = Scope(incoming.parent, sources=[own, *incoming.sources])
    source = Relation([c for item in incoming.sources for c in item.relation.columns])
    target_columns = tracer.known.columns.get(write.table, ())
    write.rows = incoming.rows | tracer.value(tree.args.get("on") or None, both, Subtype.JOIN)
    for when in tree.args["whens"].expressions:
        then = when.args["then"]
        # A row that matched nothing has only the source's columns.
        scope = incoming if isinstance(then, exp.Insert) else both
        for condition in (when.args.get("condition"), then.args.get("where")):
            write.rows |= tracer.value(condition or None, scope, Subtype.FILTER)
        if isinstance(then, exp.Insert) and isinstance(then.expression, exp.Tuple):
            cells = then.expression.expressions
            row = [
                Column(c.output_name if isinstance(c, exp.Column) else "", tracer.value(c, scope))
                for c in cells
            ]
            names = (
                [column.name for column in then.this.expressions] if then.this else target_columns
            )
            write.columns += _place(Relation(row), names, tracer)
        elif isinstance(then, exp.Update) and then.find(exp.EQ):
            write.columns += _assignments(then.expressions, scope, tracer)
        elif isinstance(then, exp.Insert | exp.Update):
            # INSERT * and UPDATE SET * go by name.
            write.columns += [
                Column(name, column_among([source], name) or NOTHING) for name in target_columns
            ] or source.columns
    return write

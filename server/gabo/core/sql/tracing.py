"""Follows each column of a query back to the tables that it reads. Imports sqlglot.

sqlglot's own `lineage` needs every schema, takes one column at a time and leaves out indirect
influence, so only its syntax tree is used. Each CTE is traced once, however often it is read.
"""

from sqlglot import exp

from gabo.core.sql.expressions import masks, steps
from gabo.core.sql.parsing import UnparsableError, name_of
from gabo.core.sql.relations import (
    NOTHING,
    REST,
    Column,
    KnownTables,
    Origin,
    Origins,
    Relation,
    Subtype,
    combine,
    through,
)
from gabo.core.sql.reshaping import pivoted, renamed, stacked
from gabo.core.sql.scopes import Scope, Source, column_among
from gabo.core.sql.tokens import Name

_MAX_STEPS = 500_000
_MAX_RECURSIVE_ROUNDS = 20
_CLAUSES = (
    ("where", Subtype.FILTER),
    ("prewhere", Subtype.FILTER),
    ("having", Subtype.FILTER),
    ("qualify", Subtype.FILTER),
    ("connect", Subtype.JOIN),
)


class Tracer:
    """Traces one statement. `complete` turns false when a column cannot be placed."""

    def __init__(self, known: KnownTables, *, lateral_aliases: bool) -> None:
        self.known = known
        self.tables: set[str] = set()
        self.complete = True
        self._lateral_aliases = lateral_aliases
        self._steps = 0

    def query(self, node: exp.Expr, parent: Scope | None) -> Relation:
        scope = self.with_ctes(node, parent)
        if isinstance(node, exp.Select):
            return self._select(node, scope)
        if isinstance(node, exp.SetOperation):
            relation = self._set_operation(node, scope)
        elif isinstance(node, exp.Subquery | exp.Paren):
            relation = self.query(node.this, scope)
        elif isinstance(node, exp.Values):
            relation = self._values(node, scope)
        elif isinstance(node, exp.Table):
            relation = self._table(node, scope)
        else:
            raise UnparsableError("unsupported syntax")
        scope.sources.append(Source((), relation))
        ordering = self._keys(node.args.get("order"), relation, scope, Subtype.SORT)
        return Relation(relation.columns, relation.rows | ordering)

    def with_ctes(self, node: exp.Expr, parent: Scope | None) -> Scope:
        """A new scope for the node, beneath one that holds its CTEs."""
        holder = Scope(parent)
        clause = node.args.get("with_")
        for cte in clause.expressions if clause else ():
            name, names = cte.alias.lower(), cte.alias_column_names
            if not (clause and clause.recursive and isinstance(cte.this, exp.SetOperation)):
                holder.ctes[name] = renamed(self.query(cte.this, holder), names)
                continue
            anchor = cte.this
            while isinstance(anchor, exp.SetOperation):
                anchor = anchor.this
            holder.ctes[name] = renamed(self.query(anchor, holder), names)
            for _ in range(_MAX_RECURSIVE_ROUNDS):
                before = holder.ctes[name]
                holder.ctes[name] = renamed(self.query(cte.this, holder), names)
                if holder.ctes[name] == before:
                    break
        return Scope(holder)

    def value(
        self, root: exp.Expr | None, scope: Scope, how: Subtype = Subtype.IDENTITY
    ) -> Origins:
        """The origins of an expression. It does not recurse: a + b + … makes a deep tree."""
        found: set[Origin] = set()
        pending = [(root, how, False)] if root is not None else []
        seen: set[tuple[int, Subtype, bool]] = set()
        while pending:
            node, subtype, masking = pending.pop()
            if (id(node), subtype, masking) in seen:
                continue
            seen.add((id(node), subtype, masking))
            origins = self._leaf(node, scope)
            self._spend(1 + len(origins or ()))
            if origins is not None:
                found |= through(origins, subtype, masking)
                continue
            masking = masking or masks(node)
            pending += ((part, combine(subtype, step), masking) for part, step in steps(node))
            if isinstance(node, exp.Window):
                pending += ((named, subtype, masking) for named in _named_windows(node))
        return frozenset(found)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise UnparsableError("too complex to trace")

    def _leaf(self, node: exp.Expr, scope: Scope) -> Origins | None:
        if isinstance(node, exp.Column):
            parts = tuple(part.name for part in node.parts)
            if isinstance(node.this, exp.Star):
                source = scope.source(parts[:-1])
                return source.relation.origins if source else NOTHING
            if node.name.lower() == "default" and not node.this.args.get("quoted"):
                return NOTHING
            return self._placed(scope.resolve(parts))
        if isinstance(node, exp.Exists):
            return self.query(node.this, scope).rows if isinstance(node.this, exp.Query) else None
        if isinstance(node, exp.Query):
            relation = self.query(node, scope)
            return relation.origins | relation.rows
        return None

    def _placed(self, origins: Origins | None) -> Origins:
        self.complete = self.complete and origins is not None
        return origins or NOTHING

    def _select(self, node: exp.Select, scope: Scope) -> Relation:
        if node.args.get("match"):
            raise UnparsableError("MATCH_RECOGNIZE is not traced")
        if clause := node.args.get("from_"):
            self.add_source(clause.this, scope)
        for item in (*(node.args.get("joins") or ()), *(node.args.get("laterals") or ())):
            self.add_source(item, scope)
        result = Relation()
        for item in node.expressions:
            if isinstance(item, exp.Star) or (isinstance(item, exp.Column) and item.is_star):
                result.columns += self._star(item, scope)
                continue
            column = Column(_output_name(item), self.value(item, scope))
            result.columns.append(column)
            if self._lateral_aliases and isinstance(item, exp.Alias):
                scope.aliases.columns.append(column)
        self._spend(len(result.columns))
        aliased = {item.alias for item in node.expressions if isinstance(item, exp.Alias)}
        for key, subtype in _CLAUSES:
            if key == "having":
                scope.aliases = Relation([c for c in result.columns if c.name in aliased])
            scope.rows |= self.value(node.args.get(key), scope, subtype)
        scope.rows |= self._keys(node.args.get("group"), result, scope, Subtype.GROUP_BY)
        scope.rows |= self._keys(node.args.get("order"), result, scope, Subtype.SORT)
        scope.rows |= self.value(node.args.get("distinct"), scope, Subtype.GROUP_BY)
        return Relation(result.columns, scope.rows)

    def _keys(
        self, clause: exp.Expr | None, result: Relation, scope: Scope, subtype: Subtype
    ) -> Origins:
        """GROUP BY and ORDER BY, whose keys may be positions or names in the select list."""
        found = NOTHING
        if clause is not None and clause.args.get("all") and not clause.expressions:
            keys = (origin for origin in result.origins if origin.subtype != Subtype.AGGREGATION)
            return through(keys, subtype)
        for item in clause.iter_expressions() if clause else ():
            key = item.this if isinstance(item, exp.Ordered) else item
            column = None
            if isinstance(key, exp.Literal) and key.name.isdecimal() and len(key.name) < 6:
                column = next(iter(result.columns[int(key.name) - 1 :]), None)
            elif isinstance(key, exp.Column) and not key.table and subtype == Subtype.SORT:
                column = result.find(key.name)
            found |= through(column.origins, subtype) if column else self.value(key, scope, subtype)
        return found

    def _star(self, item: exp.Expr, scope: Scope) -> list[Column]:
        star = item if isinstance(item, exp.Star) else item.this
        if isinstance(item, exp.Column):
            source = scope.source(tuple(part.name for part in item.parts[:-1]))
            self.complete = self.complete and source is not None
            columns = source.relation.columns if source else [Column(REST)]
        else:
            every = (column for source in scope.sources for column in source.relation.columns)
            columns = scope.merged.columns + [c for c in every if not scope.merged.find(c.name)]
        dropped = {column.name.lower() for column in star.args.get("except_") or ()}
        changed = {
            (alias.alias if key == "replace" else alias.this.name).lower(): Column(
                alias.alias, self.value(alias, scope)
            )
            for key in ("replace", "rename")
            for alias in star.args.get(key) or ()
        }
        kept = [changed.pop(c.name.lower(), c) for c in columns if c.name.lower() not in dropped]
        return kept + list(changed.values())

    def _set_operation(self, node: exp.SetOperation, scope: Scope) -> Relation:
        chain = [node]
        while isinstance(chain[-1].this, exp.SetOperation):
            chain.append(chain[-1].this)
        result = self.query(chain[-1].this, scope)
        for operation in reversed(chain):
            other = self.query(operation.expression, scope)
            if isinstance(operation, exp.Except):
                removed = through(other.origins | other.rows, Subtype.FILTER)
                result = Relation(result.columns, result.rows | removed)
            else:
                result, aligned = stacked(result, other, bool(operation.args.get("by_name")))
                self.complete = self.complete and aligned
        return result

    def _values(self, node: exp.Values, scope: Scope) -> Relation:
        result = None
        for row in node.expressions:
            cells = row.expressions if isinstance(row, exp.Tuple) else [row]
            relation = Relation([Column("", self.value(cell, scope)) for cell in cells])
            result = stacked(result, relation, by_name=False)[0] if result else relation
        return result or Relation()

    def _table(self, node: exp.Table, scope: Scope) -> Relation:
        name = name_of(node)
        if cte := scope.cte(name[0].lower()) if len(name) == 1 else None:
            return cte
        # BigQuery and Redshift unnest an array by naming it as a table: FROM orders o, o.items.
        owner = scope.source(name[:1]) if len(name) > 1 else None
        column = owner.relation.find(name[1]) if owner and len(owner.name) == 1 else None
        if column and isinstance(node.parent, exp.Join):
            return Relation([Column(REST, through(column.origins, Subtype.TRANSFORMATION))])
        table = self.known.resolve(name)
        self.tables.add(table)
        return self.known.relation(table)

    def add_source(self, node: exp.Expr, scope: Scope) -> None:
        """Brings a FROM item, or a join, into the scope."""
        if isinstance(node, exp.Join):
            self._join(node, scope)
            return
        inner = node.this if isinstance(node, exp.Lateral) else node
        if isinstance(inner, exp.Subquery) and not node.alias and _is_join(inner):
            self.add_source(inner.this, scope)
        else:
            name: Name = (node.alias.lower(),) if node.alias else ()
            if isinstance(inner, exp.Table) and name_of(inner):
                relation = renamed(self._table(inner, scope), node.alias_column_names)
                name = name or tuple(part.lower() for part in name_of(inner))
            elif isinstance(inner, exp.Subquery | exp.Values):
                outer = scope if isinstance(node, exp.Lateral) else scope.parent
                relation = renamed(self.query(inner, outer), node.alias_column_names)
            else:
                relation = self._table_function(inner, node.alias_column_names, scope)
            for pivot in node.args.get("pivots") or ():
                relation = pivoted(relation, pivot)
                name = (pivot.alias.lower(),) if pivot.alias else name
            scope.sources.append(Source(name, relation))
            scope.rows |= relation.rows
        for join in node.args.get("joins") or ():
            self._join(join, scope)

    def _table_function(self, node: exp.Expr, names: list[str], scope: Scope) -> Relation:
        arguments = node.expressions if isinstance(node, exp.Unnest) else [node]
        each = [self.value(argument, scope, Subtype.TRANSFORMATION) for argument in arguments]
        every = NOTHING.union(*each)
        # Such a function may read tables that the text does not show.
        self.complete = self.complete and bool(every or isinstance(node, exp.Unnest))
        if len(names) != len(each):
            each = [every] * len(names)
        columns = [Column(*pair) for pair in zip(names, each, strict=True)] or [Column(REST, every)]
        if isinstance(position := node.args.get("offset"), exp.Identifier):
            columns.append(Column(position.name, every))
        return Relation(columns)

    def _join(self, join: exp.Join, scope: Scope) -> None:
        left = [source.relation for source in scope.sources]
        self._spend(len(left))
        self.add_source(join.this, scope)
        right = [source.relation for source in scope.sources[len(left) :]]
        scope.rows |= self.value(join.args.get("on"), scope, Subtype.JOIN)
        shared = [key.name for key in join.args.get("using") or ()]
        if join.method == "NATURAL":
            names = (column.name for relation in left for column in relation.columns)
            shared = [name for name in names if name != REST and any(r.find(name) for r in right)]
        for name in shared:
            earlier = scope.merged.find(name)
            ours = earlier.origins if earlier else self._placed(column_among(left, name))
            theirs = self._placed(column_among(right, name))
            scope.rows |= through(ours | theirs, Subtype.JOIN)
            origins = {"LEFT": ours, "RIGHT": theirs}.get(join.side, ours | theirs)
            others = [column for column in scope.merged.columns if column is not earlier]
            scope.merged.columns = [*others, Column(name, origins)]
        if join.kind in ("SEMI", "ANTI"):
            del scope.sources[len(left) :]


def _is_join(node: exp.Subquery) -> bool:
    """Brackets round a join or a lone table make no query of their own."""
    inner = node.this
    return isinstance(inner, exp.Table) or bool(
        isinstance(inner, exp.Subquery) and (inner.args.get("joins") or _is_join(inner))
    )


def _output_name(item: exp.Expr) -> str:
    while isinstance(item, exp.Cast | exp.Paren):
        item = item.this
    return item.output_name if isinstance(item, exp.Alias | exp.Column | exp.Dot) else ""


def _named_windows(window: exp.Window) -> list[exp.Expr]:
    select = window.find_ancestor(exp.Select) if window.alias else None
    definitions = (select.args.get("windows") if select else None) or ()
    return [named for named in definitions if named.name.lower() == window.alias.lower()]

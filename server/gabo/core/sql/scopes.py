"""Finds the column that a name means at one place in a query."""

from dataclasses import dataclass, field

from gabo.core.sql.relations import (
    NOTHING,
    Column,
    Origin,
    Origins,
    Relation,
    Subtype,
    from_rest,
    through,
)
from gabo.core.sql.tokens import Name


@dataclass
class Source:
    """One item of a FROM clause. `name` is its alias, or its table's name, in lower case."""

    name: Name
    relation: Relation

    def is_called(self, qualifier: Name) -> bool:
        shared = min(len(qualifier), len(self.name))
        return shared > 0 and self.name[-shared:] == qualifier[-shared:]


@dataclass
class Scope:
    parent: "Scope | None" = None
    ctes: dict[str, Relation] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    # The columns of JOIN … USING, which belong to neither side.
    merged: Relation = field(default_factory=Relation)
    # The aliases of the select list, where the clause at hand may use them.
    aliases: Relation = field(default_factory=Relation)
    rows: Origins = NOTHING

    def chain(self) -> list["Scope"]:
        scopes = [self]
        while scopes[-1].parent is not None:
            scopes.append(scopes[-1].parent)
        return scopes

    def cte(self, name: str) -> Relation | None:
        return next((scope.ctes[name] for scope in self.chain() if name in scope.ctes), None)

    def source(self, qualifier: Name) -> Source | None:
        folded = tuple(part.lower() for part in qualifier)
        for scope in self.chain():
            for source in scope.sources:
                if source.is_called(folded):
                    return source
        return None

    def resolve(self, parts: Name) -> Origins | None:
        """None if the column cannot be placed. Parts after the column are fields of a ROW."""
        for cut in range(len(parts) - 1, 0, -1):
            source = self.source(parts[:cut])
            if source is not None:
                found, fields = column_among([source.relation], parts[cut]), parts[cut + 1 :]
                break
        else:
            found, fields = self._bare(parts[0]), parts[1:]
        return through(found, Subtype.TRANSFORMATION) if found and fields else found

    def _bare(self, name: str) -> Origins | None:
        for scope in self.chain():
            relations = [source.relation for source in scope.sources]
            for relation in (scope.merged, *relations, scope.aliases):
                if column := relation.find(name):
                    return column.origins
            if any(relation.rests for relation in relations):
                return column_among(relations, name)
        # A table's alias alone stands for its whole row.
        if whole := self.source((name,)):
            return through(whole.relation.origins, Subtype.TRANSFORMATION)
        return column_among([source.relation for source in self.sources], name)


def column_among(relations: list[Relation], name: str) -> Origins | None:
    """A column that no relation lists goes to the only one that could hold it, if there is one."""
    for relation in relations:
        if column := relation.find(name):
            return column.origins
    rests: list[Column] = [rest for relation in relations for rest in relation.rests]
    if len(rests) == 1:
        return from_rest(rests[0], name)
    # A producer's schema may list only some of a table's columns.
    if len(relations) == 1 and relations[0].table is not None:
        return frozenset((Origin(relations[0].table, name),))
    return None

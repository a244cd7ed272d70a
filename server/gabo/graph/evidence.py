"""Defines what is known about how jobs use columns, and what is not known.

Impact, tag propagation, coverage and the column graph all read this one model. The absence of an
edge proves nothing: a column is unused only if no edge, no reference and no gap concerns it. For

    INSERT INTO paid WITH o AS (SELECT id, coupon, status FROM orders)
    SELECT id FROM o WHERE status = 'paid'

`orders.id` has an edge to `paid.id`, and `orders.status` has one to the rows of `paid`.
`orders.coupon` has only a reference: no value flows, but the job fails without the column. If the
SQL could not be parsed, there would be a gap from `orders` to `paid` instead.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from gabo.core.answers.unknowns import UnknownKind
from gabo.core.projection.run import CaptureMethod
from gabo.graph.vertex import Vertex

DIRECT, INDIRECT = "DIRECT", "INDIRECT"


class Step(NamedTuple):
    """One of OpenLineage's transformations: one way in which a source affects a target."""

    type: str | None = None
    subtype: str | None = None
    description: str | None = None
    masking: bool = False


class ColumnEdge(Struct, frozen=True, gc=False, cache_hash=True):
    """A job fills `target` from `source`. If `target` is a dataset, `source` decides its rows."""

    source: Vertex
    target: Vertex
    source_name: str
    target_name: str | None
    job: int | None
    """None for lineage from a dataset event, and for a renamed column."""
    run: int | None
    steps: tuple[Step, ...]
    evidence: Literal["reported", "parsed"]
    type_parsed: bool
    origin: str
    last_seen: datetime
    legacy: tuple[str | None, str | None] = (None, None)
    """The deprecated `transformationType` and `transformationDescription`."""
    source_fields: frozenset[str] = frozenset()
    """If the SQL reads only some fields of a struct, their paths, such as `address.city`."""

    @property
    def direct(self) -> bool:
        """Whether values flow. An edge of unknown type counts as direct."""
        return any(step.type != INDIRECT for step in self.steps)

    @property
    def main_step(self) -> Step:
        """The step that lets the most through."""
        return min(self.steps, key=lambda s: (s.type == INDIRECT, s.masking, s.type != DIRECT))

    @property
    def masking(self) -> bool:
        return self.main_step.masking

    @property
    def declared(self) -> bool:
        """Whether it was declared or scanned, and so describes work that some other job does."""
        return self.origin in (CaptureMethod.DECLARED, CaptureMethod.STATIC)

    @property
    def scanned(self) -> bool:
        return self.origin == CaptureMethod.STATIC

    def reads(self, column: Vertex) -> bool:
        """Whether its source is this column, a field inside it, or a struct around it."""
        paths = self.source_fields or (self.source.column,)
        return self.source.id == column.id and any(overlap(p, column.column) for p in paths)


class Reference(NamedTuple):
    """A job's SQL refers to a column, whether or not the column reaches the result."""

    job: int
    column: Vertex
    required: bool
    """The job fails without it. False if a star takes it and would simply take one column less."""
    targets: tuple[int, ...]
    """The run's outputs that the statement writes."""
    reaches_result: bool = False
    """It affects what a SELECT returns, or a table that is not among the run's outputs."""
    by_position: bool = False
    """A star pairs it by position, so that one column more would break the statement too."""


class UnlistedRead(NamedTuple):
    """A job reads a dataset that is not among its reported inputs, such as one behind a view."""

    job: int | None
    """None for a view that a dataset event describes."""
    source: int
    targets: tuple[int, ...]


class Gap(NamedTuple):
    """It is not known which columns of `source` a job uses, or even whether it reads `source`."""

    job: int | None
    """None for a view whose definition is not known."""
    source: int
    target: int | None
    """What the job writes, or the view. None for a job that only reads."""
    kind: UnknownKind
    detail: str = ""
    column: str | None = None
    """In lower case, if the doubt is about one column only."""
    of_refresh: bool = False
    """The job refreshes a materialized view, so the view's definition closes the gap."""

    def concerns(self, vertex: Vertex) -> bool:
        """Whether it leaves this column, or some part of this dataset, unaccounted for."""
        return self.source == vertex.id and (
            not self.column or not vertex.column or overlap(self.column, vertex.column)
        )


class Refuted(NamedTuple):
    """A reported edge that is not followed, because the job's SQL proves it wrong."""

    edge: ColumnEdge
    reason: str


@dataclass(slots=True)
class ColumnLineage:
    edges: list[ColumnEdge] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    unlisted_reads: list[UnlistedRead] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    refuted: list[Refuted] = field(default_factory=list)
    views: set[int] = field(default_factory=set)
    """The written datasets that are views. A view breaks as a whole when its query does."""
    saved_queries: set[int] = field(default_factory=set)
    """Those of `views` whose stars expand anew on each use, as in a BI tool's virtual dataset."""

    @classmethod
    def combine(cls, parts: Iterable["ColumnLineage"]) -> Self:
        """Add up the evidence of several runs. Declared and scanned lineage closes gaps."""
        whole = cls()
        for part in parts:
            whole.edges += part.edges
            whole.references += part.references
            whole.unlisted_reads += part.unlisted_reads
            whole.gaps += part.gaps
            whole.refuted += part.refuted
            whole.views |= part.views
            whole.saved_queries |= part.saved_queries
        whole.edges = list(dict.fromkeys(whole.edges))
        gaps, whole.gaps = dict.fromkeys(whole.gaps), []
        by_ends = defaultdict(list)
        for edge in whole.edges if gaps else ():
            by_ends[edge.source.id, edge.target.id].append(edge)
        scanned = {e.job for some in by_ends.values() for e in some if e.scanned}
        for gap in gaps:
            others = (e for e in by_ends.get((gap.source, gap.target or 0), ()) if e.job != gap.job)
            # One scanned job does not explain what another one hides.
            if gap.job in scanned:
                others = (edge for edge in others if not edge.scanned)
            if not any(edge.declared or gap.of_refresh for edge in others):
                whole.gaps.append(gap)
        return whole

    def where(self, keep: Callable[[int, int | None], bool]) -> "ColumnLineage":
        """Select the evidence whose source and target datasets pass a test."""
        return ColumnLineage(
            [edge for edge in self.edges if keep(edge.source.id, edge.target.id)],
            [one for one in self.references if keep(one.column.id, None)],
            [read for read in self.unlisted_reads if keep(read.source, None)],
            [gap for gap in self.gaps if keep(gap.source, gap.target)],
            [one for one in self.refuted if keep(one.edge.source.id, one.edge.target.id)],
            self.views,
            self.saved_queries,
        )


def overlap(path: str, other: str) -> bool:
    """Whether two column paths are equal or one contains the other: `address`, `address.zip`."""
    return path == other or path.startswith(f"{other}.") or other.startswith(f"{path}.")


def column_spellings(edges: Iterable[ColumnEdge]) -> dict[Vertex, str]:
    """Map columns to their names in the letter case that these edges give them."""
    names = {}
    for edge in edges:
        names[edge.source] = edge.source_name
        if edge.target_name:
            names[edge.target] = edge.target_name
    return names

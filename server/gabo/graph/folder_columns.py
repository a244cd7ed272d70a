"""Carries the evidence on a file's columns over to its folder, and a folder's over to its files."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from gabo.core.projection.run import Role
from gabo.graph.edges import Edge
from gabo.graph.evidence import ColumnLineage


def through_folders(own: ColumnLineage, implied: Sequence[Edge]) -> ColumnLineage:
    """Repeat one job's evidence for each dataset that it uses only as a part or a folder.

    A job that reads `email` from `exports/part-0.parquet` also reads `email` from `exports`.
    """
    if not implied:
        return own
    read: defaultdict[int | None, set[int]] = defaultdict(set)
    written: defaultdict[int | None, set[int]] = defaultdict(set)
    for edge in implied:
        (read if edge.role == Role.INPUT else written)[edge.through].add(edge.node)

    def sources(node: int) -> list[int]:
        return [node, *sorted(read[node])]

    def targets(*nodes: int) -> tuple[int, ...]:
        return tuple(other for node in nodes for other in (node, *sorted(written[node])))

    return dataclasses.replace(
        own,
        edges=[
            replace(
                edge, source=edge.source._replace(id=one), target=edge.target._replace(id=other)
            )
            for edge in own.edges
            for one in sources(edge.source.id)
            for other in targets(edge.target.id)
        ],
        references=[
            ref._replace(column=ref.column._replace(id=one), targets=targets(*ref.targets))
            for ref in own.references
            for one in sources(ref.column.id)
        ],
        unlisted_reads=[use._replace(targets=targets(*use.targets)) for use in own.unlisted_reads],
        gaps=[
            gap._replace(source=one, target=other)
            for gap in own.gaps
            for one in sources(gap.source)
            for other in ((None,) if gap.target is None else targets(gap.target))
        ],
    )

"""Defines `Vertex`, the key of a dataset, column, job or run in a graph walk. It holds no name."""

from functools import lru_cache
from typing import NamedTuple, Self

from gabo.core.answers.nodes import NodeKind
from gabo.core.names import bare_column


class Vertex(NamedTuple):
    kind: NodeKind
    id: int
    """A dataset's node id (also for its columns), a job's id or a run's key."""
    column: str = ""
    """In lower case: engines differ in the case of a name, so another case is the same column."""

    @classmethod
    def dataset(cls, node_id: int) -> Self:
        return cls(NodeKind.DATASET, node_id)

    @classmethod
    def job(cls, job_id: int) -> Self:
        return cls(NodeKind.JOB, job_id)

    @classmethod
    @lru_cache(maxsize=4096)
    def field(cls, node_id: int, column: str | None) -> Self:
        """A column, or with None the whole dataset."""
        return (
            cls(NodeKind.COLUMN, node_id, bare_column(column).lower())
            if column
            else cls.dataset(node_id)
        )

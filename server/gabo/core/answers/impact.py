"""What a change would affect, and who uses a table."""

from datetime import datetime
from enum import StrEnum

from msgspec import field

from gabo.core.answers.nodes import Answer, Node


class Effect(StrEnum):
    """Strongest first."""

    DIRECT = "direct"
    """It uses the changed thing, or values made from it."""
    INDIRECT = "indirect"
    """The changed column decides which rows or values it gets."""
    POSSIBLE = "possible"
    """Column lineage is missing on the way."""


class Affected(Answer, kw_only=True):
    node: Node
    effect: Effect
    distance: int
    path: list[str]
    """Node ids from the changed thing to this one."""
    last_used_at: datetime | None = None
    """When a dataset or column was last read, or a job last ran."""
    reads: int | None = None
    """Of a reader, how often it ran."""
    users: list[str] = field(default_factory=list)


class Change(Answer, kw_only=True):
    node: Node
    action: str | None = None
    """From DDL: drop, rename, add_column, drop_column, rename_column or retype_column."""


class UnreadStatement(Answer, kw_only=True):
    line: int
    text: str


class UnknownName(Answer, kw_only=True):
    name: str
    reason: str
    candidates: list[str] = field(default_factory=list)


class Impact(Answer, kw_only=True):
    changes: list[Change]
    safe: bool
    """Nothing is affected, and nothing was unread, unknown or cut."""
    columns: list[Affected]
    datasets: list[Affected]
    pipelines: list[Affected]
    readers: list[Affected]
    """SELECTs, grouped by pattern."""
    writers: list[Node]
    """The jobs that fill what is changed. They must change too, but do not count against `safe`."""
    owners: list[str]
    """Of everything affected."""
    unread: list[UnreadStatement] = field(default_factory=list)
    unknown: list[UnknownName] = field(default_factory=list)
    complete: bool = True


class DdlQuestion(Answer, kw_only=True, forbid_unknown_fields=True):
    sql: str
    dialect: str = "trino"
    namespace: str | None = None
    """Where the tables are, if their names alone are ambiguous."""


class UsageCount(Answer, kw_only=True):
    name: str
    """A column, a user, or a read's job id."""
    reads: int
    last_read_at: datetime | None
    users: list[str] = field(default_factory=list)


class Usage(Answer, kw_only=True):
    """Completed SELECTs of a dataset or a column. Lists have the most read first."""

    node: Node
    reads: int
    last_read_at: datetime | None
    columns: list[UsageCount]
    """Every column, also those that nobody reads."""
    users: list[UsageCount]
    queries: list[UsageCount]
    user_count: int
    query_count: int

"""Defines the API's types for evidence reports, whose stored JSON is versioned by `format`."""

from datetime import date, datetime
from typing import Literal

from msgspec import field

from gabo.core.answers.analyses import AnalysisSummary
from gabo.core.answers.columns import ColumnGraphEdge
from gabo.core.answers.glossary import ColumnCoverage, TraceStatus
from gabo.core.answers.history import RunStep, Version
from gabo.core.answers.nodes import Answer
from gabo.core.answers.quality import Check
from gabo.core.answers.unknowns import Unknown


class EvidenceRequest(Answer, kw_only=True, forbid_unknown_fields=True):
    element: str
    """A term, or else a column."""
    date: str | None = None
    """A day, for its end in UTC, or a time. Default: now."""


class EvidenceElement(Answer, kw_only=True):
    kind: Literal["term", "column"]
    name: str
    description: str | None
    owners: list[str]
    critical: bool


class EvidenceColumn(Answer, kw_only=True):
    id: str
    name: str
    type: str | None
    tags: list[str] = field(default_factory=list)
    """Its own tags and those that it inherits from upstream, such as PII."""
    possible_tags: list[str] = field(default_factory=list)
    """Tags that may reach its dataset through a job whose column lineage is not known."""
    inherited_from: dict[str, str] = field(default_factory=dict)
    """For each of `tags` that is inherited, the id of the column that was given it."""


class EvidenceDataset(Answer, kw_only=True):
    id: str
    namespace: str
    name: str
    type: str | None
    owners: list[str]
    review_by: date | None
    columns: list[EvidenceColumn]
    """Only those on the trace."""
    checks: list[Check]
    tags: list[str] = field(default_factory=list)
    """Those of the dataset as a whole."""


class EvidenceJob(Answer, kw_only=True):
    id: str
    namespace: str
    name: str
    origin: str | None
    owners: list[str]
    review_by: date | None
    sql: str | None


class EvidenceGap(Answer, kw_only=True):
    kind: str
    """A kind of trace break, or failed_check, overdue_review, no_owner, no_columns, cut or
    restricted.
    """
    node: str | None
    message: str
    unknowns: list[Unknown] = field(default_factory=list)
    """Of a trace break at a job: why its column lineage is not known, and what would close it."""


class EvidenceReport(Answer, kw_only=True):
    element: EvidenceElement
    as_of: datetime
    issued_at: datetime
    issued_by: str
    gabo_version: str
    status: TraceStatus
    methods: list[str]
    coverage: list[ColumnCoverage]
    datasets: list[EvidenceDataset]
    """Nearest first, as are the jobs and the transformations."""
    jobs: list[EvidenceJob]
    transformations: list[ColumnGraphEdge]
    conditions: list[ColumnGraphEdge]
    """Filters, joins and groupings in the same jobs. Their columns are not traced."""
    runs: list[RunStep]
    versions: list[Version]
    analyses: list[AnalysisSummary]
    gaps: list[EvidenceGap]
    tags_as_of: datetime | None = None
    """When the assigned tags were read, perhaps after `asOf`. Null in older releases' reports."""
    tag_unknowns: list[Unknown] = field(default_factory=list)
    """Why columns have `possibleTags`, and what would settle it."""


class EvidenceFiles(Answer, kw_only=True):
    digest: str
    json: str
    html: str
    """Save both as they are, in UTF-8."""


class EvidenceToVerify(Answer, kw_only=True, forbid_unknown_fields=True):
    json: str
    """The text of the JSON file."""
    html: str | None = None
    """The text of the HTML file. Without it, only the JSON is verified."""


class IssuedEvidence(Answer, kw_only=True):
    digest: str
    element: str
    as_of: datetime
    status: TraceStatus
    issued_at: datetime
    issued_by: str


class IssuedEvidenceList(Answer, kw_only=True):
    reports: list[IssuedEvidence]
    """Newest first."""
    total_count: int

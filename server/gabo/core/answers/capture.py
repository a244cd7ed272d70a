"""What importers ask before they send, and where the ways to capture lineage disagree."""

from typing import Annotated

from msgspec import Meta, field

from gabo.core.answers.nodes import Answer

_Some = Annotated[list[str], Meta(max_length=5000)]


class CaptureQuestion(Answer, kw_only=True, forbid_unknown_fields=True):
    namespace: str
    tables: _Some = field(default_factory=list)
    """Whole or partial names, as SQL has them."""
    query_ids: _Some = field(default_factory=list)
    scanned_jobs: bool = False
    """List the jobs that scans have put in the namespace."""


class KnownTable(Answer, kw_only=True):
    name: str
    columns: list[str]
    """Empty unless the whole schema is known."""


class CaptureContext(Answer, kw_only=True):
    tables: list[KnownTable]
    """Every table that one of the names could mean."""
    query_ids: list[str]
    """Those whose end is known already."""
    scanned_jobs: dict[str, str]
    """Each job's name, with the digest of what was found for it."""


class Difference(Answer, kw_only=True):
    """An edge that some methods have, and that others lack although they cover its target."""

    source: str
    target: str
    """Both are datasets, or both are columns."""
    seen_by: list[str]
    missed_by: list[str]


class Disagreement(Answer, kw_only=True):
    dataset: str
    methods: dict[str, list[str]]
    """The jobs that write it, by origin."""
    never_ran: bool
    """Code writes it, but no run or logged query has."""
    datasets: list[Difference]
    columns: list[Difference]


class Disagreements(Answer, kw_only=True):
    disagreements: list[Disagreement]
    compared: int
    """How many datasets were looked at for this page."""
    next_offset: int | None

"""Serves evidence reports, and saved impact analyses with their sign-offs."""

from typing import Annotated, Any

from litestar import get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody, QueryParameter

from gabo.config.settings import Settings
from gabo.core.access import Caller, Scope
from gabo.core.answers.analyses import Analyses, Analysis, AnalysisRequest, SignOffRequest
from gabo.core.answers.evidence import (
    EvidenceFiles,
    EvidenceRequest,
    EvidenceToVerify,
    IssuedEvidence,
    IssuedEvidenceList,
)
from gabo.features.reports import analyses, service
from gabo.http.auth import needs
from gabo.http.edits import edit_route_options
from gabo.http.parameters import Offset, PageSize
from gabo.ingest.editor import Editor
from gabo.store.database import Database
from gabo.store.reads.paging import PageRequest

_GROUP = "Evidence"
_FOR_READERS: dict[str, Any] = edit_route_options(_GROUP, status=201) | {"opt": needs(Scope.READ)}


@post("/api/v2/evidence", **_FOR_READERS)
async def issue_evidence(
    editor: NamedDependency[Editor], data: JSONBody[EvidenceRequest]
) -> EvidenceFiles:
    """Build a report on a term or column at a date, as HTML and JSON, and record its digest."""
    return await service.issue(editor, data)


@get("/api/v2/evidence", tags=[_GROUP])
async def list_evidence(
    database: NamedDependency[Database],
    caller: NamedDependency[Caller],
    limit: PageSize = 100,
    offset: Offset = 0,
) -> IssuedEvidenceList:
    """List the reports that were issued, newest first."""
    async with database.reading() as connection:
        return await service.list_issued(connection, PageRequest(limit, offset), _only_to(caller))


@get("/api/v2/evidence/{digest:str}", tags=[_GROUP])
async def get_evidence(
    database: NamedDependency[Database], caller: NamedDependency[Caller], digest: FromPath[str]
) -> IssuedEvidence:
    """Tell when and to whom the report with this digest was issued."""
    async with database.reading() as connection:
        return await service.get_issued(connection, digest, _only_to(caller))


@post("/api/v2/evidence-verification", tags=[_GROUP], status_code=200, opt=needs(Scope.READ))
async def verify_evidence(
    database: NamedDependency[Database], data: JSONBody[EvidenceToVerify]
) -> IssuedEvidence:
    """Check that a report's files are unchanged, and that this server issued them."""
    digest = await service.check_files(data)
    async with database.reading() as connection:
        return await service.get_issued(connection, digest)


@post("/api/v2/analyses", **edit_route_options(_GROUP, status=201))
async def save_analysis(
    editor: NamedDependency[Editor], data: JSONBody[AnalysisRequest]
) -> Analysis:
    """Work out the impact of a change, and keep it. It cannot be changed or removed."""
    return await analyses.save_analysis(editor, data)


@get("/api/v2/analyses", tags=[_GROUP])
async def list_analyses(
    database: NamedDependency[Database],
    node: Annotated[str | None, QueryParameter(description="Only changes to this node.")] = None,
    limit: PageSize = 100,
    offset: Offset = 0,
) -> Analyses:
    """List the saved analyses, newest first."""
    async with database.reading() as connection:
        ids = None if node is None else await analyses.node_ids_for(connection, node)
        return await analyses.list_analyses(connection, PageRequest(limit, offset), ids)


@get("/api/v2/analyses/{analysis:str}", tags=[_GROUP])
async def get_analysis(database: NamedDependency[Database], analysis: FromPath[str]) -> Analysis:
    """Get one analysis, as it was saved."""
    async with database.reading() as connection:
        return await analyses.get_analysis(connection, analysis)


@post("/api/v2/analyses/{analysis:str}/sign-offs", **edit_route_options(_GROUP))
async def sign_off_analysis(
    editor: NamedDependency[Editor],
    settings: NamedDependency[Settings],
    analysis: FromPath[str],
    data: JSONBody[SignOffRequest],
) -> Analysis:
    """Approve or reject an analysis, as the caller. Each decides once, and may add comments."""
    return await analyses.sign_off(
        editor, analysis, data, forbid_self_approval=settings.forbid_self_approval
    )


def _only_to(caller: Caller) -> str | None:
    """A team's member learns what a report is about only if it was issued to it."""
    return None if caller.has(Scope.READ) else caller.name


routes = [
    issue_evidence,
    list_evidence,
    get_evidence,
    verify_evidence,
    save_analysis,
    list_analyses,
    get_analysis,
    sign_off_analysis,
]

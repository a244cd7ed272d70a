"""Issues evidence reports. The server stores only the digest, and the caller keeps the files."""

import asyncio
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

import msgspec
from msgspec.structs import replace

from gabo.core.answers.evidence import (
    EvidenceFiles,
    EvidenceReport,
    EvidenceRequest,
    EvidenceToVerify,
    IssuedEvidence,
    IssuedEvidenceList,
)
from gabo.core.errors import InvalidError, NotFoundError
from gabo.core.events.times import parse_time
from gabo.core.names import hash_id
from gabo.core.redaction.redact import WITHHELD
from gabo.features.reports.contents import build_report
from gabo.features.reports.digest import ReportFiles, add_digest, check_html, check_json
from gabo.features.reports.page import render
from gabo.ingest.editor import Editor
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads import metadata
from gabo.store.reads.metadata import RECORD
from gabo.store.reads.paging import PageRequest
from gabo.store.reads.redaction import redact_part

_SQL = load_queries(__file__, "queries.sql")


async def issue(editor: Editor, request: EvidenceRequest) -> EvidenceFiles:
    author, now = editor.caller.name, editor.now
    element, as_of = (
        metadata.required_text(request.element, "field element"),
        _as_of(request.date, now),
    )
    async with editor.database.reading() as connection:
        report = await build_report(connection, element, as_of, author, now)
        report = await redact_part(connection, report)
    files = await asyncio.to_thread(_render_files, report)
    value = {
        "element": report.element.name,
        "asOf": as_of.isoformat(),
        "status": report.status.value,
    }
    # Read access is enough to get a report, so the server records it without a write check.
    await editor.ingest.record(
        [_metadata_key(files.digest).state(value, author, now)], author=author
    )
    return EvidenceFiles(digest=files.digest, json=files.json, html=files.html)


async def check_files(files: EvidenceToVerify) -> str:
    """Return the files' digest. Raise `InvalidError` if one of them does not match it."""
    document = await asyncio.to_thread(check_json, files.json, "the JSON file")
    if files.html is not None:
        await asyncio.to_thread(check_html, files.html, document, "the HTML file")
    return str(document["digest"])


async def get_issued(
    connection: Connection, digest: str, only_to: str | None = None
) -> IssuedEvidence:
    """With `only_to`, withhold the element of a report that was issued to someone else."""
    for found in (await metadata.find_by_keys(connection, [_metadata_key(digest)])).values():
        with suppress(ValueError):
            issued = _issued(digest, found.value, found.author, found.at)
            return issued if only_to in (None, found.author) else replace(issued, element=WITHHELD)
    raise NotFoundError(f"This server issued no report with the digest {digest}.")


async def list_issued(
    connection: Connection, paging: PageRequest, only_to: str | None = None
) -> IssuedEvidenceList:
    rows = await connection.fetch(_SQL["issued_reports"], hash_id(), *paging, only_to)
    reports = []
    for digest, value, author, at, _ in rows:
        with suppress(ValueError):
            reports.append(_issued(digest, msgspec.json.decode(value), author, at))
    return IssuedEvidenceList(reports=reports, total_count=rows[0][-1] if rows else 0)


def _render_files(report: EvidenceReport) -> ReportFiles:
    return add_digest(msgspec.json.decode(msgspec.json.encode(report)), render(report))


def _metadata_key(digest: str) -> metadata.MetadataKey:
    return metadata.MetadataKey("evidence", "", digest, RECORD)


def _issued(digest: str, value: object, author: str, at: datetime) -> IssuedEvidence:
    known = {"digest": digest, "issuedBy": author, "issuedAt": at}
    return msgspec.convert(msgspec.convert(value, dict[str, Any]) | known, IssuedEvidence)


def _as_of(text: str | None, now: datetime) -> datetime:
    """Parse a date or time. A date means the end of that day in UTC, but no later than now."""
    if text is None:
        return now
    try:
        day = date.fromisoformat(text)
        first, last = (datetime.combine(day, moment, UTC) for moment in (time.min, time.max))
    except ValueError:
        try:
            first = last = parse_time(text)
        except ValueError:
            raise InvalidError(
                "the date should look like 2027-01-31 or 2027-01-31T18:00:00Z"
            ) from None
    if first > now:
        raise InvalidError(f"the date {text} is in the future (times are in UTC)")
    return min(last, now)

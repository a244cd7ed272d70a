"""Makes a redacted evidence report say what it leaves out, so that it states nothing false."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from gabo.core.answers.evidence import EvidenceDataset, EvidenceGap, EvidenceJob, EvidenceReport
from gabo.core.answers.glossary import TraceBreak

T = TypeVar("T", EvidenceDataset, EvidenceJob)


def finish_report(old: EvidenceReport, new: EvidenceReport, teams: Mapping[str, list[str]]) -> None:
    """Change `new`, the redacted copy of `old`. `teams` has the owners of each placeholder."""

    def with_teams(things: list[T]) -> list[T]:
        return [replace(one, owners=teams.get(one.id, one.owners)) for one in things]

    new.datasets, new.jobs = with_teams(new.datasets), with_teams(new.jobs)
    # A gap repeats its break's message, but not the job by which that was judged.
    messages = {a.message: b.message for a, b in zip(_breaks(old), _breaks(new), strict=True)}
    new.gaps = [
        replace(shown, kind=gap.kind, message=messages.get(gap.message, shown.message))
        for gap, shown in zip(old.gaps, new.gaps, strict=True)
    ]
    if teams:
        message = (
            f"{len(teams)} of the datasets and jobs are restricted for the person who got this "
            "report, so their names, SQL, tags, checks and analyses are left out"
        )
        new.gaps.append(EvidenceGap(kind="restricted", node=None, message=message))


def _breaks(report: EvidenceReport) -> list[TraceBreak]:
    return [one for column in report.coverage for one in column.breaks]

"""Lists the routes that a team's members may call without a scope. All others refuse them.

Before you add a route, see that it looks up the caller's names with `graph.names` or
`only_visible`, and that its answer is a struct that gives each dataset and job as a node id or as a
namespace and a name. `tests/features/teams/test_route_sweep.py` then checks it for leaks.
"""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import gabo
from gabo.core.access import TeamRole
from gabo.store.named_sql import load_queries


class Reading(Enum):
    VISIBLE_ROWS = auto()
    """Every query sees only the caller's rows. For lists, searches and counts."""
    WHOLE_GRAPH = auto()
    """Only the names asked for are filtered, so that a walk passes through restricted nodes."""
    OWN = auto()
    """The answer is about the caller, and is sent as it is."""


class TeamRoute(NamedTuple):
    reading: Reading
    role: TeamRole = TeamRole.VIEWER
    filtered: frozenset[str] = frozenset()
    """With `WHOLE_GRAPH`, the statements that see only the caller's rows all the same."""


def _walk_from(file: str, statement: str) -> TeamRoute:
    sql = load_queries(str(Path(gabo.__file__).parent / file))[statement]
    return TeamRoute(Reading.WHOLE_GRAPH, filtered=frozenset({sql}))


_V1 = "/api/v1/namespaces/{namespace}"
_LIST, _WALK, _OWN = map(TeamRoute, Reading)
_EDIT = TeamRoute(Reading.WHOLE_GRAPH, TeamRole.EDITOR)

_GROUPS: dict[TeamRoute, tuple[str, ...]] = {
    _OWN: (
        "GET POST DELETE /api/v2/session",
        "GET /api/v2/channels",
        "POST /api/v2/evidence-verification",  # it tells no more than the files that were sent
        "GET /api/v2/teams",
        "GET /api/v2/teams/{team}",
    ),
    _LIST: (
        "GET /api/v2/overview",
        "GET /api/v2/search",
        "GET /api/v2/datasets",
        "GET /api/v2/jobs",
        "GET /api/v2/runs",
        "GET /api/v2/failures",
        "GET /api/v2/alerts",
        "GET /api/v2/alerts/{alert}",
        "GET /api/v2/policies",
        "GET /api/v2/events",
        "GET /api/v2/names/suggestions",
        "GET /api/v1/namespaces",
        f"GET {_V1}",
        f"GET {_V1}/datasets",
        f"GET {_V1}/datasets/{{dataset}}",
        f"GET {_V1}/datasets/{{dataset}}/versions",
        f"GET {_V1}/datasets/{{dataset}}/versions/{{version}}",
        f"GET {_V1}/jobs",
        f"GET {_V1}/jobs/{{job}}",
        f"GET {_V1}/jobs/{{job}}/versions",
        f"GET {_V1}/jobs/{{job}}/versions/{{version}}",
        f"GET {_V1}/jobs/{{job}}/runs",
        "GET /api/v1/jobs",
        "GET /api/v1/jobs/runs/{run_id}",
        "GET /api/v1/jobs/runs/{run_id}/facets",
        "GET /api/v1/search",
        "GET /api/v2beta/search/datasets",
        "GET /api/v2beta/search/jobs",
        "GET /api/v1/tags",
        "GET /api/v1/stats/datasets",
        "GET /api/v1/stats/jobs",
    ),
    _WALK: (
        "GET /api/v2/resolve",
        "GET /api/v2/holding-teams",
        "GET /api/v2/dataset",
        "GET /api/v2/dataset/versions",
        "GET /api/v2/dataset/changes",
        "GET /api/v2/job",
        "GET /api/v2/run",
        "GET /api/v2/graph",
        "GET /api/v2/graph/columns",
        "GET /api/v2/graph/diff",
        "GET /api/v2/graph/paths",
        "GET /api/v2/graph/pipelines",
        "GET POST /api/v2/impact",
        "POST /api/v2/impact/changes",
        "GET /api/v2/usage",
        "GET /api/v2/owners",
        "GET /api/v2/owners/unowned",
        "GET /api/v2/notifications",
        "GET PUT DELETE /api/v2/follows",
        "GET /api/v2/root-cause",
        "GET /api/v2/provenance",
        "GET /api/v2/schema-history",
        "GET /api/v2/freshness",
        "GET /api/v2/quality",
        "GET /api/v2/quality/history",
        "GET /api/v2/tags/held",
        "GET /api/v2/tags/places",
        "GET /api/v2/models/inputs",
        "GET /api/v2/names/explanation",
        "GET POST /api/v2/analyses",  # `features/reports/approval.py` checks the roles
        "GET /api/v2/analyses/{analysis}",
        "POST /api/v2/analyses/{analysis}/sign-offs",
        "GET /api/v2/terms",
        "GET /api/v2/terms/{name}",
        "GET /api/v2/coverage",
        "GET POST /api/v2/evidence",  # a report is redacted before it is made into files
        "GET /api/v2/evidence/{digest}",
        "GET /api/v1/column-lineage",
        "GET /api/atlas/v2/lineage/{guid}",  # its shape has no node ids, so it calls `redact_part`
        "GET /api/atlas/v2/lineage/uniqueAttribute/type/{type_name}",
    ),
    # Only the caller's tables are examined, but a restricted reader keeps one in use.
    _walk_from("features/unused/queries.sql", "tables"): (
        "GET /api/v2/unused",
        "GET /api/v2/unused/columns",
    ),
    # A restricted job's latest run would only be loaded to be removed.
    _walk_from("store/reads/runs.sql", "by_key"): ("GET /api/v1/lineage",),
    _EDIT: (
        "PUT DELETE /api/v2/annotations/description",
        "PUT DELETE /api/v2/annotations/owners",
        "PUT DELETE /api/v2/annotations/tags",
        "PUT DELETE /api/v2/tags/exceptions",
        "PUT DELETE /api/v2/policies",
        f"POST DELETE {_V1}/datasets/{{dataset}}/tags/{{tag}}",
        f"POST DELETE {_V1}/datasets/{{dataset}}/fields/{{field}}/tags/{{tag}}",
        f"POST DELETE {_V1}/jobs/{{job}}/tags/{{tag}}",
    ),
    TeamRoute(Reading.VISIBLE_ROWS, TeamRole.EDITOR): ("POST /api/v2/alerts/{alert}/resolve",),
    TeamRoute(Reading.OWN, TeamRole.EDITOR): (
        "PUT DELETE /api/v2/channels/{team}/{channel}",
        "POST /api/v2/channels/{team}/{channel}/test",
    ),
}

TEAM_ROUTES = {
    (method, line.split()[-1]): route
    for route, lines in _GROUPS.items()
    for line in lines
    for method in line.split()[:-1]
}
"""By method and path template."""

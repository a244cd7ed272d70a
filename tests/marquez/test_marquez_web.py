"""The requests that Marquez's web app (0.51) makes, spelled as it spells them."""

from urllib.parse import quote

import pytest

from tests.support.marquez_catalog import API, call, load_recent_demo
from tests.support.server import start_server

DATASET = "/namespaces/{db}/datasets/{table}"
JOB = "/namespaces/{trino}/jobs/{job}"

# Each with the part of the answer that the page draws, which must not be empty.
REQUESTS = [
    ("/namespaces", "namespaces"),
    ("/tags", "tags"),
    *(
        (f"/stats/{kind}?period={period}&timezone=UTC", 0)
        for kind in ("lineage-events", "jobs", "sources", "datasets")
        for period in ("DAY", "WEEK")
    ),
    ("/jobs?limit=10&offset=0", "jobs"),
    ("/namespaces/{trino}/jobs?limit=20&offset=0", "jobs"),
    ("/namespaces/{db}/datasets?limit=20&offset=0", "datasets"),
    (
        "/events/lineage?limit=50&before={day}T23:59:59.000Z&after={day}T00:00:00.000Z"
        "&offset=0&sortDirection=desc",
        "events",
    ),
    ("/lineage?nodeId=dataset:{db}:{table}&depth=2", "graph"),
    ("/lineage?nodeId=job:{trino}:{job}&depth=2", "graph"),
    ("/column-lineage?nodeId=dataset:{db}:{table}&depth=2&withDownstream=true", "graph"),
    (DATASET, "fields"),
    (DATASET + "/versions?limit=10&offset=0", "versions"),
    (JOB, "latestRun"),
    (JOB + "/runs?limit=14&offset=0", "runs"),
    ("/jobs/runs/{run}/facets?type=job", "facets"),
    ("/search?q=cust&sort=NAME&limit=100", "results"),
]


@pytest.fixture(scope="module")
def shop(new_database):
    """The app sends no token."""
    with start_server(new_database(), no_auth=True) as server:
        day = load_recent_demo(server)
        jobs = server.get(f"{API}/jobs")["jobs"]
        job = next(job for job in jobs if job["name"].startswith("INSERT INTO"))
        names = {
            "db": "postgres://db.shop.example:5432",
            "table": "shop.staging.customers",
            "trino": job["namespace"],
            "job": job["name"],
            "run": job["latestRun"]["id"],
            "day": day.isoformat(),
        }
        yield server, {key: quote(name, safe="") for key, name in names.items()}


@pytest.mark.parametrize(("path", "drawn"), REQUESTS)
def test_each_page_gets_the_data_that_it_shows(shop, path, drawn):
    server, names = shop
    assert server.get(API + path.format(**names))[drawn]


def test_tags_are_edited_as_the_app_edits_them(shop):
    server, names = shop
    call(server, "PUT", f"{API}/tags/NEW", {"description": ""})
    for path in (DATASET, JOB):
        tag = f"{API}{path.format(**names)}/tags/NEW"
        assert "NEW" in call(server, "POST", tag)["tags"]
        assert "NEW" not in call(server, "DELETE", tag)["tags"]

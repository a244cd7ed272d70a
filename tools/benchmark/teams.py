"""Times the same reads for an admin and for a member of one of thirty teams.

`python -m tools.benchmark.teams URL [TRAFFIC ...]` fills the empty server there first. It reads the
admin's token from GABO_API_KEY, and from GABO_TEAM_TOKEN what `gabo token create member
--teams-only` printed.

Each read is timed on an idle server, right after an event that repeats known lineage, and right
after an event that adds a job and a table to one of the teams.
"""

import os
import random
import sys
import time
from itertools import count
from statistics import median

import httpx

from tests.support.events import column_lineage, dataset, facet, run_event

TEAMS, TABLES, OWN, ASKED = 30, 100, 15, 100
COLUMNS = [f"column_{number}" for number in range(10)]


def table(team, number):
    return f"lake.team_{team}.table_{number}"


def event(team, number, **run):
    """Fill a table from the team's last, or every tenth from one of the team before."""
    source = table(team, number - 1) if number % 10 else table(team - 1, number + 2)
    typed = ", ".join(f"{column} varchar" for column in COLUMNS)
    lineage = column_lineage(**{column: [f"{source}.{column}"] for column in COLUMNS})
    sql = f"INSERT INTO {table(team, number)} SELECT {', '.join(COLUMNS)} FROM {source}"
    return run_event(
        f"build_{team}_{number}",
        namespace=f"airflow-{team}",
        inputs=[dataset(source, typed)],
        outputs=[dataset(table(team, number), typed, columnLineage=lineage)],
        job_facets={"sql": facet(query=sql)},
        **({"at": team * TABLES + number} | run),
    )


def fill(http):
    for team in range(TEAMS):
        events = [event(team, number) for number in range(TABLES)]
        http.post("/api/v1/lineage/batch", json=events).raise_for_status()
        definition = {
            "members": [{"token": "member" if team == OWN else f"member-{team}"}],
            "datasets": [{"name": f"lake.team_{team}.*"}],
            "jobs": [{"namespace": f"airflow-{team}"}],
        }
        http.put(f"/api/v2/teams/team-{team}", json=definition).raise_for_status()


READS = {
    "dataset": lambda name: f"/api/v2/dataset?node={name}",
    "graph": lambda name: f"/api/v2/graph?node={name}&depth=10",
    "column graph": lambda name: f"/api/v2/graph/columns?node={name}",
    "impact": lambda name: f"/api/v2/impact?node={name}.column_1",
    "Marquez's graph": lambda name: f"/api/v1/lineage?nodeId=dataset:postgres://db:5432:{name}",
    "search": lambda name: f"/api/v2/search?q={name}",
    "runs of a table": lambda name: f"/api/v2/runs?node={name}",
    "list of datasets": lambda _: "/api/v2/datasets",
    "list of jobs": lambda _: "/api/v2/jobs",
    "list of runs": lambda _: "/api/v2/runs",
}


def arrivals(admin):
    """Map the name of each kind of traffic to a function that sends one event of it."""
    pick = random.Random()
    numbers = count(admin.get("/api/v2/jobs").raise_for_status().json()["totalCount"])

    def send(number):
        team = pick.randrange(TEAMS)
        sent = event(team, number, run=f"{pick.random()}", at=TEAMS * TABLES)
        admin.post("/api/v1/lineage", json=sent).raise_for_status()

    return {
        "idle": lambda: None,
        "new runs": lambda: send(pick.randrange(TABLES)),
        "new tables": lambda: send(next(numbers)),
    }


def medians(admin, member, path, before_each):
    pick, took = random.Random(1), {admin: [], member: []}
    for _ in range(ASKED):
        asked = path(table(OWN, pick.randrange(TABLES)))
        for client in pick.sample([admin, member], 2):
            before_each()
            began = time.perf_counter()
            client.get(asked).raise_for_status()
            took[client].append(1000 * (time.perf_counter() - began))
    return median(took[admin]), median(took[member])


def main(url, *only):
    admin, member = (
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120)
        for token in (os.environ["GABO_API_KEY"], os.environ["GABO_TEAM_TOKEN"])
    )
    with admin, member:
        if not admin.get("/api/v2/jobs").raise_for_status().json()["totalCount"]:
            fill(admin)
        for traffic, before_each in arrivals(admin).items():
            if only and traffic not in only:
                continue
            print(f"{f'Median ms, {traffic}':24}{'admin':>8}{'member':>8}{'added':>8}")
            for title, path in READS.items():
                plain, checked = medians(admin, member, path, before_each)
                print(f"{title:24}{plain:8.1f}{checked:8.1f}{checked / plain - 1:8.0%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

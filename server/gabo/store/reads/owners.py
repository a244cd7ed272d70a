"""Works out today's owners of datasets and jobs, for every route and for alerts.

The first of these sources that names anybody gives the owners:

1. a person, on the dataset or job itself, or else on a parent job;
2. a producer's `ownership` facet;
3. the most specific ownership rules that match;
4. for a dataset the jobs that write it, and for a job its parents;
5. the teams whose patterns match.

Nothing is stored, so a new rule or a new writer counts at once.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import msgspec
from pydantic import ValidationError

from gabo.core.names import Name, hash_id
from gabo.core.ownership import OwnershipRuleDefinition
from gabo.core.patterns import matches_any
from gabo.core.teams import Kind, NamePattern, Teams
from gabo.store.database import Connection
from gabo.store.named_sql import load_queries
from gabo.store.reads.annotations import (
    Annotations,
    find_labelled,
    load_dataset_annotations,
    load_job_annotations,
)
from gabo.store.reads.query_plans import follow_indexes
from gabo.store.reads.teams import read_teams

_SQL = load_queries(__file__)
_AIRFLOW_DEFAULT_OWNER = "airflow"


class SourcedOwner(NamedTuple):
    name: str
    source: Literal["person", "producer", "rule", "team"]
    given_by: str | None = None
    """The name of the rule or the team."""
    job: int | None = None
    """If it is inherited, the job that it was given to."""


RankedOwners: TypeAlias = list[list[SourcedOwner]]
"""The owners from each source that names any, strongest source first."""


@dataclass(frozen=True, slots=True)
class _Sources:
    rules: Mapping[str, OwnershipRuleDefinition]
    """By name, most specific first."""
    teams: Teams
    jobs_have_owners: bool

    def by_rules(self, kind: Kind, names: Collection[Name]) -> list[SourcedOwner]:
        found: list[SourcedOwner] = []
        best = None
        for name, rule in self.rules.items():
            if best is not None and rule.specificity < best:
                break
            if rule.kind == kind and rule.covers(names):
                best = rule.specificity
                found += [SourcedOwner(owner, "rule", name) for owner in rule.owners]
        return found

    def by_teams(self, kind: Kind, names: Collection[Name]) -> list[SourcedOwner]:
        return [SourcedOwner(f"team:{it}", "team", it) for it in self.teams.holding(kind, *names)]

    def patterns_for(self, kind: Kind, owner: str) -> list[NamePattern]:
        rules = [it for it in self.rules.values() if it.kind == kind and owner in it.owners]
        return [it.match for it in rules] + self.teams.patterns(kind, [owner.removeprefix("team:")])


async def load_owners(
    connection: Connection,
    kind: Kind,
    ids: Collection[int],
    annotations: Mapping[int, Annotations] | None = None,
) -> dict[int, list[str]]:
    """Map jobs or dataset nodes to their sorted owners. Pass `annotations` if they are loaded."""
    ranked = await rank_owners(connection, kind, ids, annotations)
    return {id_: sorted({it.name for some in ranked[id_][:1] for it in some}) for id_ in ids}


async def rank_owners(
    connection: Connection,
    kind: Kind,
    ids: Collection[int],
    annotations: Mapping[int, Annotations] | None = None,
) -> dict[int, RankedOwners]:
    """List the owners that each source names, in a fixed number of queries."""
    if not ids:
        return {}
    sources = await _read_sources(connection)
    if kind == "job":
        return await _of_jobs(connection, sources, ids, annotations or {})
    if annotations is None:
        annotations = await load_dataset_annotations(connection, list(ids))
    return await _of_datasets(connection, sources, ids, annotations)


async def find_owned(connection: Connection, kind: Kind, owner: str) -> list[int]:
    """Find the visible jobs, or the dataset nodes, that have this owner today.

    It collects all that any source could give to the owner, and then checks only those. It
    leaves the planner options of `follow_indexes` set.
    """
    await follow_indexes(connection)
    sources = await _read_sources(connection)
    jobs = await _ids(connection, "jobs_labelled", hash_id(owner))
    jobs |= await _matching(connection, "job", sources.patterns_for("job", owner))
    candidates = await _ids(connection, "jobs_and_descendants", list(jobs))
    if kind == "dataset":
        candidates = await _ids(connection, "outputs", list(candidates))
        candidates.update(await find_labelled(connection, kind, "owner", owner))
        candidates |= await _matching(connection, kind, sources.patterns_for(kind, owner))
    owners = await load_owners(connection, kind, candidates)
    return [id_ for id_ in candidates if owner in owners[id_]]


async def _read_sources(connection: Connection) -> _Sources:
    [(stored, annotated)] = await connection.fetch(_SQL["sources"])
    rules = _parse_rules(stored or "{}")
    by_rule = any(rule.kind == "job" for rule in rules.values())
    return _Sources(rules, await read_teams(connection), annotated or by_rule)


@lru_cache(maxsize=4)
def _parse_rules(stored: str) -> dict[str, OwnershipRuleDefinition]:
    rules = {}
    for name, value in sorted(msgspec.json.decode(stored).items()):
        # The batch route stores any value, and a wrong one must not break every read.
        with suppress(ValidationError):
            rules[name] = OwnershipRuleDefinition.model_validate(value)
    return dict(sorted(rules.items(), key=lambda item: item[1].specificity, reverse=True))


async def _of_datasets(
    connection: Connection,
    sources: _Sources,
    ids: Collection[int],
    annotations: Mapping[int, Annotations],
) -> dict[int, RankedOwners]:
    names, shown = defaultdict(list), defaultdict(list)
    if sources.rules or sources.teams:
        for node, id_, *name in await connection.fetch(_SQL["dataset_names"], list(ids)):
            names[node].append(Name(*name))
            if id_ == node:
                shown[node].append(Name(*name))
    inherited = await _of_writers(connection, sources, ids) if sources.jobs_have_owners else {}
    return {
        id_: _ranked(
            _chosen(annotations[id_]),
            _reported(annotations[id_]),
            sources.by_rules("dataset", names[id_]),
            inherited.get(id_, []),
            sources.by_teams("dataset", shown[id_]),
        )
        for id_ in ids
    }


async def _of_writers(
    connection: Connection, sources: _Sources, ids: Collection[int]
) -> dict[int, list[SourcedOwner]]:
    """Find the owners of each dataset's writers. A team's pattern for jobs gives it no tables."""
    writes = await connection.fetch(_SQL["writers"], list(ids))
    if not writes:
        return {}
    without_teams = _Sources(sources.rules, Teams(), sources.jobs_have_owners)
    of_job = await _of_jobs(connection, without_teams, {job for _, job in writes}, {})
    found: defaultdict[int, list[SourcedOwner]] = defaultdict(list)
    for node, job in sorted(map(tuple, writes)):
        found[node] += [it._replace(job=it.job or job) for some in of_job[job][:1] for it in some]
    return found


async def _of_jobs(
    connection: Connection,
    sources: _Sources,
    ids: Collection[int],
    loaded: Mapping[int, Annotations],
) -> dict[int, RankedOwners]:
    if not (sources.jobs_have_owners or sources.teams):
        return {id_: [] for id_ in ids}
    parents, names = {}, {}
    for id_, parent, namespace, *spellings in await connection.fetch(
        _SQL["jobs_and_ancestors"], list(ids)
    ):
        parents[id_], names[id_] = parent, {Name(namespace, name) for name in spellings}
    annotations = {id_: loaded[id_] for id_ in parents if id_ in ids and loaded}
    if missing := [id_ for id_ in parents if id_ not in annotations]:
        more = await load_job_annotations(connection, missing)
        annotations |= {id_: more[id_] for id_ in missing}
    by_rules = {id_: sources.by_rules("job", names[id_]) for id_ in parents}

    def rank(id_: int) -> RankedOwners:
        chosen, others = [], []
        for job in _job_and_ancestors(id_, parents):
            given_to = None if job == id_ else job
            # Airflow repeats a DAG's owner on its tasks, so a choice for the DAG must beat that.
            chosen.append([it._replace(job=given_to) for it in _chosen(annotations[job])])
            for some in (_reported(annotations[job]), by_rules[job]):
                others.append([it._replace(job=given_to) for it in some])
        return _ranked(*chosen, *others, sources.by_teams("job", names[id_]))

    return {id_: rank(id_) if id_ in parents else [] for id_ in ids}


def _job_and_ancestors(job: int, parents: Mapping[int, int | None]) -> list[int]:
    """List a job and its ancestors, nearest first. Stop at a cycle, which producers can create."""
    line = [job]
    while (parent := parents[line[-1]]) is not None and parent in parents and parent not in line:
        line.append(parent)
    return line


def _chosen(annotations: Annotations) -> list[SourcedOwner]:
    return [SourcedOwner(name, "person") for name in sorted(annotations.chosen_owners)]


def _reported(annotations: Annotations) -> list[SourcedOwner]:
    names = annotations.reported_owners - {_AIRFLOW_DEFAULT_OWNER}
    return [SourcedOwner(name, "producer") for name in sorted(names)]


def _ranked(*by_source: list[SourcedOwner]) -> RankedOwners:
    return [list(dict.fromkeys(owners)) for owners in by_source if owners]


async def _matching(
    connection: Connection, kind: Kind, patterns: Iterable[NamePattern]
) -> set[int]:
    found: set[int] = set()
    namespaces = None
    for pattern in patterns:
        namespaces = namespaces or await connection.fetch(_SQL["namespaces"])
        spellings = pattern.namespaces
        wanted = [id_ for id_, name in namespaces if matches_any(spellings, name)]
        like = re.sub(r"[\\%_]", r"\\\g<0>", pattern.name).replace("*", "%")
        # Whether ILIKE ignores the case of other letters than ASCII depends on the database.
        found |= await _ids(connection, f"{kind}s_like", wanted, re.sub(r"[^ -~]", "_", like))
    return found


async def _ids(connection: Connection, query: str, *arguments: object) -> set[int]:
    return {id_ for (id_,) in await connection.fetch(_SQL[query], *arguments)}

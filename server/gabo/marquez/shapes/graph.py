"""Builds Marquez's response for the lineage graph."""

from collections import defaultdict
from operator import attrgetter
from typing import Literal
from uuid import UUID

from msgspec.structs import replace

from gabo.core.projection.run import Role
from gabo.marquez.reads.graph import LineageGraph
from gabo.marquez.shapes.common import Id, MarquezResponse
from gabo.marquez.shapes.datasets import DatasetData, dataset_data
from gabo.marquez.shapes.jobs import JobCore, job_core
from gabo.marquez.shapes.runs import run
from gabo.store.reads.held_ids import HeldIds


class JobData(JobCore):
    current_run_uuid: UUID | None


class Edge(MarquezResponse):
    origin: str
    destination: str


class Node(MarquezResponse):
    id: str
    type: Literal["DATASET", "JOB"]
    data: DatasetData | JobData
    in_edges: list[Edge]
    out_edges: list[Edge]


class Graph(MarquezResponse):
    graph: list[Node]
    complete: bool = True
    """Given only when it is false: `limit` left jobs out."""


def graph(found: LineageGraph, held: HeldIds | None = None) -> Graph:
    """With `held`, other datasets get no columns, which redaction would only remove again."""
    datasets = {}
    for id_, one in found.datasets.items():
        shown = dataset_data(replace(one, columns=[]) if held and id_ not in held.datasets else one)
        datasets[id_] = Node("dataset:{}:{}".format(*one.name), "DATASET", shown, [], [])
    used: defaultdict[tuple[int, Role], list[Id]] = defaultdict(list)
    jobs = {}
    for id_, job in found.jobs.items():
        latest = run(job.latest_runs[0]) if job.latest_runs else None
        data = JobData(
            **job_core(job),
            inputs=used[id_, Role.INPUT],
            outputs=used[id_, Role.OUTPUT],
            latest_run=latest,
            current_run_uuid=latest.id if latest else None,
        )
        jobs[id_] = Node("job:{}:{}".format(*job.name), "JOB", data, [], [])
    for link in sorted(found.links, key=lambda to: (datasets[to.node_id].id, jobs[to.job_id].id)):
        ends = datasets[link.node_id], jobs[link.job_id]
        used[link.job_id, link.role].append(ends[0].data.id)
        origin, destination = ends if link.role == Role.INPUT else ends[::-1]
        edge = Edge(origin.id, destination.id)
        origin.out_edges.append(edge)
        destination.in_edges.append(edge)
    return Graph(sorted((*datasets.values(), *jobs.values()), key=attrgetter("id")), found.complete)

"""Declares the tables as SQLModel classes, against which a test checks the migrations.

Importing this package registers every table with `SQLModel.metadata`.
"""

from gabo.store.tables import (
    access,
    alerts,
    annotations,
    audit,
    connectors,
    datasets,
    edges,
    jobs,
    log,
    notifications,
    operations,
    search,
    workers,
)

__all__ = [
    "access",
    "alerts",
    "annotations",
    "audit",
    "connectors",
    "datasets",
    "edges",
    "jobs",
    "log",
    "notifications",
    "operations",
    "search",
    "workers",
]

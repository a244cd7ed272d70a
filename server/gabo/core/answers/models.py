"""Models, agents and the other things that are built on data."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import field

from gabo.core.answers.nodes import Answer, Node, RunBrief


class AssetType(StrEnum):
    MODEL = "MODEL"
    FEATURE_SET = "FEATURE_SET"
    VECTOR_INDEX = "VECTOR_INDEX"
    PROMPT = "PROMPT"
    AGENT = "AGENT"
    DASHBOARD = "DASHBOARD"


class Asset(Answer, kw_only=True):
    node: Node
    type: AssetType
    path: list[str] = field(default_factory=list)
    """Node ids from the table that was asked about, or that holds the tag, to this one."""


class Assets(Answer, kw_only=True):
    assets: list[Asset]
    total_count: int
    complete: bool


class InputVersion(Answer, kw_only=True):
    dataset: str
    version: UUID | None
    """Null if the run names a version whose write was never reported."""
    label: str | None
    """The producer's own name for the version, from the `version` facet."""
    written_at: datetime | None
    """Null for what the dataset held before any write that is known."""
    direct: bool
    """The run read it itself."""


class ModelInputs(Answer, kw_only=True):
    """What went into one version of a model, or into one run of an agent."""

    node: Node
    version: UUID | None
    label: str | None
    run: RunBrief | None
    inputs: list[InputVersion]
    """Nearest first."""
    complete: bool

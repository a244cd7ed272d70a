"""Validates the top-level fields of an OpenLineage event. Facets are not validated."""

import re
from datetime import MAXYEAR, UTC, datetime
from enum import StrEnum
from functools import lru_cache
from hashlib import md5
from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, Field, PlainValidator, ValidationError
from pydantic.json_schema import SkipJsonSchema

from gabo.core.errors import InvalidEventError
from gabo.core.events.namespace_limit import LIMIT_KEY, NamespaceLimit
from gabo.core.events.times import END_OF_TIME, parse_time
from gabo.core.names import Name

_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_MAX_PROBLEMS = 20
_START_OF_TIME = datetime(1, 1, 2, tzinfo=UTC)

UNKNOWN_TYPE_PREFIX = "UNKNOWN "


class EventType(StrEnum):
    """In tie-break order: of two events of a run with the same time, the later type wins."""

    START = "START"
    RUNNING = "RUNNING"
    OTHER = "OTHER"
    COMPLETE = "COMPLETE"
    ABORT = "ABORT"
    FAIL = "FAIL"


_TYPES = dict(EventType.__members__)
# An event's own id is parsed twice, and the other events of its run and its children repeat it.
_parse_uuid = lru_cache(maxsize=256)(UUID)


def run_uuid(text: str) -> UUID:
    """Parses a run id. Text that is not a UUID is hashed to the UUID that Marquez gives it."""
    if _UUID.fullmatch(text):
        return _parse_uuid(text)
    return UUID(bytes=md5(text.encode(), usedforsecurity=False).digest(), version=3)


def _time(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str):
        raise ValueError("expected a time as text, such as 2026-01-31T09:30:00Z")
    return parse_time(value)


def _event_time(value: object) -> datetime:
    """Accepts any year, but not the first and last instant, which are stored as infinity."""
    time = parse_time(value, MAXYEAR) if isinstance(value, str) else _time(value)
    return min(max(time, _START_OF_TIME), END_OF_TIME)


Time = Annotated[datetime, PlainValidator(_time, json_schema_input_type=str)]
EventTime = Annotated[datetime, PlainValidator(_event_time, json_schema_input_type=str)]
Text = Annotated[str, Field(min_length=1)]
Facets = dict[str, Any] | None


class Named(BaseModel):
    namespace: Text
    name: Text
    facets: Facets = None

    @property
    def full(self) -> Name:
        return Name(self.namespace, self.name)


class Dataset(Named):
    input_facets: Facets = Field(None, alias="inputFacets")
    output_facets: Facets = Field(None, alias="outputFacets")


class Run(BaseModel):
    run_id: Text = Field(alias="runId")
    facets: Facets = None


class Event(BaseModel):
    """A run, job or dataset event, depending on which parts it has. `schemaURL` is ignored."""

    event_time: EventTime = Field(alias="eventTime")
    event_type: str | None = Field(None, alias="eventType")
    producer: str
    run: Run | None = None
    job: Named | None = None
    dataset: Dataset | None = None
    inputs: list[Dataset] | None = None
    outputs: list[Dataset] | None = None
    writes_to: SkipJsonSchema[NamespaceLimit] = Field((), alias=LIMIT_KEY)

    @property
    def kind(self) -> str:
        return "run" if self.run else "job" if self.job else "dataset"

    @property
    def type(self) -> EventType:
        return _TYPES.get((self.event_type or "").upper()) or EventType.OTHER

    @property
    def label(self) -> str:
        """The event's type, or JOB or DATASET for an event without a run.

        A type that the specification lacks, such as DONE, gives `UNKNOWN DONE`.
        """
        if not self.run:
            return self.kind.upper()
        name = (self.event_type or "OTHER").upper()
        return name if name in _TYPES else f"{UNKNOWN_TYPE_PREFIX}{self.event_type:.40}"

    @property
    def subject(self) -> Named:
        """The job, or the dataset of a dataset event."""
        subject = self.job or self.dataset
        assert subject is not None
        return subject


def read_event(document: object) -> Event:
    """Validates parsed JSON as an event, or raises `InvalidEventError`."""
    if not isinstance(document, dict):
        hint = "; post an array to /api/v1/lineage/batch" if isinstance(document, list) else ""
        raise InvalidEventError([f"an event must be a JSON object{hint}"])
    try:
        event = Event.model_validate(document)
    except ValidationError as error:
        raise InvalidEventError(problems_of(error)) from None
    if event.job is None and event.run is not None:
        raise InvalidEventError(["job: required in an event that has a run"])
    if event.job is None and event.dataset is None:
        raise InvalidEventError(["job: required, unless the event has a dataset instead"])
    return event


def problems_of(error: ValidationError) -> list[str]:
    """Returns a line such as `job.name: Field required` for each wrong field, up to 20."""
    lines = []
    for problem in error.errors(include_url=False, include_input=False)[:_MAX_PROBLEMS]:
        path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] in ("model_type", "dict_type"):
            message = "Input should be an object"
        lines.append(f"{path.lstrip('.')}: {message}")
    return lines

"""The policies that people have stated for datasets and jobs."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias, get_args

import msgspec
from pydantic import ValidationError

from gabo.core.answers.quality import NewPolicy, Policies, StatedPolicy
from gabo.core.errors import InvalidError
from gabo.core.events.event import problems_of
from gabo.core.names import Name
from gabo.core.policies import Freshness, MaxDuration, NullShare, Policy, RowCount, read_policy
from gabo.store.database import Connection
from gabo.store.named_sql import beside

_SQL = beside(__file__)
_MODELS: dict[str, type[Policy]] = {model.kind: model for model in get_args(Policy)}
_APPLY_TO = {"dataset": (Freshness, RowCount, NullShare), "job": (Freshness, MaxDuration)}

Subject: TypeAlias = Literal["dataset", "job"]


@dataclass(frozen=True, slots=True)
class Stated:
    policy: Policy
    subject: str
    name: Name
    """The name that it was stated under, which may be any of the node's."""
    first_at: datetime
    at: datetime
    author: str

    def answer(self) -> StatedPolicy:
        return StatedPolicy(
            node=":".join((self.subject, *self.name)),
            kind=self.policy.kind,
            column=self.policy.column if isinstance(self.policy, NullShare) else None,
            settings=self.policy.value(),
            author=self.author,
            at=self.at,
        )


async def stated_on(
    connection: Connection, subject: Subject, ids: Collection[int]
) -> dict[int, list[Stated]]:
    """Everything stated under any name of each node, oldest first."""
    found = defaultdict(list)
    for row in await connection.fetch(_SQL[f"of_{subject}s"], list(ids)):
        if stated := _stated(row):
            found[row["id"]].append(stated)
    return dict(found)


async def policies_of(
    connection: Connection, subject: Subject, ids: Collection[int]
) -> dict[int, list[Stated]]:
    """The policies in force. Where two names of a node have one kind, the later holds."""
    return {
        id_: list({stated.policy.key: stated for stated in found}.values())
        for id_, found in (await stated_on(connection, subject, ids)).items()
    }


async def all_policies(connection: Connection, limit: int, offset: int) -> Policies:
    rows = await connection.fetch(_SQL["all"], limit, offset)
    return Policies(
        policies=[stated.answer() for row in rows if (stated := _stated(row))],
        total_count=rows[0]["total"] if rows else 0,
    )


def checked_policy(new: NewPolicy, subject: Subject) -> Policy:
    model = _MODELS[new.kind]
    if model not in _APPLY_TO[subject]:
        kinds = ", ".join(model.kind for model in _APPLY_TO[subject])
        raise InvalidError(f"a {subject} has no {new.kind} policy, only: {kinds}")
    column = {"column": new.column} if new.column else {}
    try:
        return model.model_validate(new.settings | column)
    except ValidationError as error:
        raise InvalidError(f"{new.kind}: {'; '.join(problems_of(error))}") from None


def _stated(row: Any) -> Stated | None:
    policy = read_policy(row["key"], msgspec.json.decode(row["value"]))
    if policy is None:
        return None
    name = Name(row["namespace"], row["name"])
    return Stated(policy, row["subject"], name, row["first_at"], row["at"], row["author"])

"""Turns rules into log entries, and combines the stored entries into the rules in force.

There are two kinds of entry, both metadata edits with the subject `rules`:

    topic `rules_file`   the sections of a rules file that shape the graph; the newest counts
    topic `decision`     one rule that a person added, accepted or rejected; None undoes it
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from pydantic import ValidationError

from gabo.core.errors import InvalidError
from gabo.core.masking import mask_passwords
from gabo.core.rules import Rules
from gabo.core.rules.decisions import DecidedIdentity

RULES = "rules"
RULES_FILE = "rules_file"
DECISION = "decision"
FILE_AUTHOR = "rules file"

Action: TypeAlias = Literal["accepted", "rejected", "added"]
Json: TypeAlias = dict[str, Any]

_GRAPH_SECTIONS = {"identity", "pipelines", "reads"}
# The log sorts the keys of an object, but in these the first pattern that matches wins.
_ORDERED = (("identity", "aliases"), ("pipelines", "namespaces"))
_RULE_KINDS = DecidedIdentity.model_fields.keys() - {"enabled"}


class StoredValue(NamedTuple):
    """The current value of one entry."""

    topic: str
    name: str
    value: Any
    author: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    action: Action
    rule: Json
    """An `identity` section with one rule, such as `{"aliases": {"pg://a": "pg://b"}}`."""
    author: str
    at: datetime
    problem: str | None = None
    """Why the rule is not in force: it contradicts the file or an earlier decision."""

    @property
    def in_force(self) -> bool:
        return self.action != "rejected" and self.problem is None


@dataclass(frozen=True)
class RulesInForce:
    """The stored rules file with people's decisions on top. Equal on all servers of a database."""

    rules: Rules = field(default_factory=Rules)
    file: StoredValue | None = None
    decisions: tuple[Decision, ...] = ()
    """Oldest first."""
    version: str | None = field(default=None, compare=False)
    """The hash under which the database has them. None if it has no rules, or not these."""

    @property
    def identity(self) -> DecidedIdentity:
        return self.rules.identity

    @property
    def file_sections(self) -> Json:
        """The stored file's sections, in the form of `file_entry`."""
        return dict(self.file.value) if self.file else {}

    @cached_property
    def rejected(self) -> frozenset[str]:
        """The ids of the suggestions that people have rejected."""
        return frozenset(one.id for one in self.decisions if one.action == "rejected")

    def decision(self, id_: str) -> Decision | None:
        return next((one for one in self.decisions if one.id == id_), None)

    def identity_with(self, rule: Json) -> DecidedIdentity:
        """Return the identity rules with one more, or raise `InvalidError` if it does not fit."""
        return _extend(self.identity, [rule])

    def with_first_decisions(self, count: int) -> "RulesInForce":
        """Return the rules as they would be with only the `count` oldest decisions."""
        return _combine(self.file, self.decisions[:count])

    def without(self, decision_id: str) -> "RulesInForce":
        """Return the rules as they would be if this decision were undone."""
        return _combine(self.file, [one for one in self.decisions if one.id != decision_id])


def file_entry(rules: Rules) -> Json:
    """Return what the log keeps of a rules file: the sections that shape the graph.

    The other sections hold tokens and addresses, and stay with the server that read them.
    """
    sections = rules.model_dump(mode="json", include=_GRAPH_SECTIONS, exclude_defaults=True)
    for section, key in _ORDERED:
        if key in sections.get(section, ()):
            sections[section][key] = [{k: v} for k, v in sections[section][key].items()]
    return {name: without_passwords(section) for name, section in sections.items() if section}


def read_file_entry(value: Json) -> Json:
    """Return the sections of a `file_entry` as a rules file has them."""
    sections: Json = json.loads(json.dumps(value))
    for section, key in _ORDERED:
        if key in sections.get(section, ()):
            pairs = sections[section][key]
            sections[section][key] = {k: v for pair in pairs for k, v in pair.items()}
    return sections


def without_passwords(value: Any) -> Any:
    """Mask the passwords in all URLs, as is done to the namespaces of events."""
    if isinstance(value, dict):
        return {without_passwords(key): without_passwords(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_passwords(item) for item in value]
    return mask_passwords(value) if isinstance(value, str) else value


def combine(values: Iterable[StoredValue]) -> RulesInForce:
    """Work out the rules in force.

    An entry that cannot be read is passed over, since an import can store any value.
    """
    oldest_first = sorted(values, key=lambda one: (one.at, one.name))
    files = (one for one in reversed(oldest_first) if one.topic == RULES_FILE)
    decisions = [
        Decision(one.name, one.value["action"], one.value["rule"], one.author, one.at)
        for one in oldest_first
        if one.topic == DECISION and _is_decision(one.value)
    ]
    return _combine(next((one for one in files if _read_file(one.value)), None), decisions)


def _combine(file: StoredValue | None, decisions: Sequence[Decision]) -> RulesInForce:
    rules = (file and _read_file(file.value)) or Rules()
    decisions = [replace(one, problem=None) for one in decisions]
    identity = rules.identity
    try:
        identity = _extend(identity, [one.rule for one in decisions if one.in_force])
    except InvalidError:
        for position, one in enumerate(decisions):
            try:
                identity = _extend(identity, [one.rule]) if one.in_force else identity
            except InvalidError as error:
                decisions[position] = replace(one, problem=str(error))
    return RulesInForce(
        Rules(identity=identity, pipelines=rules.pipelines, reads=rules.reads),
        file,
        tuple(decisions),
    )


def _extend(identity: DecidedIdentity, rules: Iterable[Json]) -> DecidedIdentity:
    fields = identity.model_dump(mode="json")
    try:
        for rule in rules:
            for kind, added in rule.items():
                if kind != "aliases":
                    fields[kind] += added
                    continue
                for alias, target in added.items():
                    if (known := fields[kind].setdefault(alias, target)) != target:
                        raise InvalidError(f"{alias} is already an alias of {known}")
        return DecidedIdentity.model_validate(fields)
    except ValidationError as error:
        raise _invalid(error) from None


def check_rule(rule: Json) -> Json:
    """Return the rule in its stored form, or raise `InvalidError` unless it is one valid rule."""
    try:
        given = DecidedIdentity.model_validate(rule).model_dump(mode="json")
        parsed = DecidedIdentity.model_validate(without_passwords(given))
    except ValidationError as error:
        raise _invalid(error) from None
    stored = parsed.model_dump(mode="json", exclude_defaults=True)
    if not stored.keys() <= _RULE_KINDS or sum(map(len, stored.values())) != 1:
        raise InvalidError(f"give exactly one rule, under one of: {', '.join(sorted(_RULE_KINDS))}")
    if "\\u0000" in json.dumps(stored):
        raise InvalidError("a rule cannot hold a NUL character")
    return stored


def _invalid(error: ValidationError) -> InvalidError:
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    place = ".".join(map(str, (*first["loc"], *getattr(cause, "below", ())[:1])))
    return InvalidError(
        f"{place}: {cause or first['msg']}" if place else str(cause or first["msg"])
    )


def _read_file(value: Any) -> Rules | None:
    with suppress(ValidationError, AttributeError, TypeError):
        if value.keys() <= _GRAPH_SECTIONS:
            return Rules.model_validate(read_file_entry(value))
    return None


def _is_decision(value: Any) -> bool:
    with suppress(InvalidError, KeyError, TypeError):
        return value["action"] in get_args(Action) and check_rule(value["rule"]) == value["rule"]
    return False

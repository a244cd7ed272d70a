"""Which changes of a schema break those who read it."""

import re
from collections.abc import Sequence

from gabo.core.projection.columns import Column

# Producers spell one type in several ways, so only a move between families is a sure change.
_FAMILIES = {
    name: family
    for family, names in {
        "whole": "int integer bigint smallint tinyint long short byte serial bigserial",
        "fraction": "decimal numeric float double real",
        "text": "varchar char character text string nvarchar nchar bpchar",
        "boolean": "bool boolean",
        "date": "date",
        "timestamp": "timestamp timestamptz datetime",
        "binary": "binary varbinary bytea bytes",
        "array": "array list",
        "map": "map",
        "row": "row struct record",
    }.items()
    for name in names.split()
}
# Snowflake calls whole numbers decimal, and Spark calls Oracle's dates timestamps.
_ALIKE = ({"whole", "fraction"}, {"date", "timestamp"})


def breaking_changes(expected: Sequence[Column], present: Sequence[Column]) -> dict[str, str]:
    """Each column that is gone or holds another kind of value, with what happened in words."""
    types = {column.name.lower(): column.type for column in present}
    changes = {}
    for column in expected if present else ():
        name = column.name.lower()
        if name not in types:
            changes[name] = f"{column.name} was removed or renamed"
            continue
        families = {_family(column.type), _family(types[name])}
        if len(families) == 2 and None not in families and families not in _ALIKE:
            changes[name] = f"{column.name} changed from {column.type} to {types[name]}"
    return changes


def _family(type_: str | None) -> str | None:
    if type_ and type_.endswith("[]"):
        return "array"
    word = re.match(r"[a-z]*", (type_ or "").lower())
    return _FAMILIES.get(word[0]) if word else None

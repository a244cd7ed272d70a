"""Named SQL statements, kept in a `.sql` file beside the module that runs them."""

import re
from pathlib import Path

_HEADING = re.compile(r"^-- name: (\w+)$", re.MULTILINE)


def beside(module_file: str) -> dict[str, str]:
    """The statements of the module's `.sql` twin, each under its `-- name: …` heading."""
    _, *parts = _HEADING.split(Path(module_file).with_suffix(".sql").read_text("utf-8"))
    return {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}

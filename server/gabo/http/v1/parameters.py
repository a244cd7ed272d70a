"""Parameters that several routes take."""

from typing import Annotated, TypeAlias
from uuid import UUID

from litestar.params import QueryParameter

from gabo.core.errors import NotFoundError

_JAVA_INT = 2**31 - 1

Count: TypeAlias = Annotated[int, QueryParameter(ge=0, le=_JAVA_INT)]


def version_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise NotFoundError(f"Version '{text}' not found: a version is a UUID.") from None

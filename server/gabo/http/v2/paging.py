"""The size of a page, for the routes that list things."""

from typing import Annotated, TypeAlias

from litestar.params import QueryParameter

PageSize: TypeAlias = Annotated[int, QueryParameter(ge=1, le=1000)]

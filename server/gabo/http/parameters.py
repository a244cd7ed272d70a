"""A misspelt parameter of Gabo's own routes is refused: ignored, it would change the answer.

Marquez ignores those that it does not know, so its routes here do too.
"""

from difflib import get_close_matches
from functools import lru_cache
from urllib.parse import parse_qsl

from litestar.handlers import BaseRouteHandler
from litestar.types import Scope
from litestar.types.internal_types import PathParameterDefinition

from gabo.core.errors import InvalidError

_QUOTED_LENGTH = 100


def refuse_unknown_parameters(scope: Scope) -> None:
    if not scope["query_string"] or "/api/v2/" not in scope["path_template"]:
        return
    known = _parameters(scope["route_handler"], tuple(scope["path_params"]))
    for name, _ in parse_qsl(scope["query_string"].decode(), keep_blank_values=True):
        if name not in known:
            name = name[:_QUOTED_LENGTH]
            near = get_close_matches(name, known, 1, 0.7)
            taken = ", ".join(known) or "none"
            advice = f"did you mean '{near[0]}'?" if near else f"it takes {taken}"
            raise InvalidError(f"query param {name}: not one of this route's; {advice}")


@lru_cache(maxsize=256)
def _parameters(handler: BaseRouteHandler, in_path: tuple[str, ...]) -> list[str]:
    path = {name: PathParameterDefinition(name, name, str, None) for name in in_path}
    model = handler.create_kwargs_model(path)
    return sorted(p.field_alias for p in model.expected_query_params)

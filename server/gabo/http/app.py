"""The Litestar application. Any module of this package adds routes by listing them in `routes`."""

import pkgutil
from importlib import import_module
from typing import Any

from litestar import Litestar
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig

import gabo.http
from gabo.http.auth import authenticate
from gabo.http.bodies import bound_bodies
from gabo.http.errors import answer_failure
from gabo.http.paths import decode_parameters
from gabo.http.services import Services, dependencies


def create_app(services: Services) -> Litestar:
    return _assemble(
        None,
        state=State({"services": services}),
        request_max_body_size=int(services.settings.max_body_size),
    )


def describe_app(openapi: OpenAPIConfig | None, **options: Any) -> Litestar:
    """The same routes with nothing behind them, to be described and not served."""
    return _assemble(openapi, **options)


def _assemble(openapi: OpenAPIConfig | None, **options: Any) -> Litestar:
    modules = pkgutil.walk_packages(gabo.http.__path__, f"{gabo.http.__name__}.")
    return Litestar(
        [route for found in modules for route in getattr(import_module(found.name), "routes", ())],
        dependencies=dependencies(),
        middleware=[decode_parameters, authenticate, bound_bodies],
        # Litestar looks for a handler by status before it looks by class.
        exception_handlers={Exception: answer_failure, 500: answer_failure},
        openapi_config=openapi,
        logging_config=None,
        **options,
    )

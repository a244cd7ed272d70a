"""Builds the OpenAPI document from the routes on first use, and serves it and its web page."""

import json
from collections.abc import Callable, Iterator
from importlib.metadata import version
from threading import Lock
from typing import Any

import msgspec
from litestar import Request, Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import RapidocRenderPlugin
from litestar.openapi.spec import Schema
from litestar.plugins import OpenAPISchemaPlugin
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition

from gabo.http.auth import OPEN, needed_scope
from gabo.http.errors import Failure, Problems
from gabo.http.routing import App
from gabo.http.web import find_asset

_JSON = "application/json"
_BUILDING = Lock()
_RAPIDOC_OPTIONS = (
    b'render-style="focused" color-scheme="system" show-header="false" sort-tags="true" '
    b'use-path-in-nav-bar="true" show-method-in-nav-bar="as-colored-text" '
    b'nav-item-overflow="wrap" default-schema-tab="schema" schema-expand-level="2" '
    b'generate-missing-tags="true" fetch-credentials="omit"'
)
# RapiDoc sets inline styles. Scripts and requests are limited to this server.
_REFERENCE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ERROR_RESPONSES = {
    "400": ("Invalid", Problems, "The input is wrong."),
    "401": ("Unauthorized", Failure, "The token is missing, unknown, expired or revoked."),
    "403": ("Forbidden", Failure, "The token lacks the scope, or may not write the namespace."),
    "404": ("NotFound", Failure, "Nothing has that name."),
    "408": ("TooSlow", Failure, "The body did not arrive in time."),
    "413": ("TooLarge", Failure, "The body is over the limit."),
    "415": ("UnknownEncoding", Failure, "The body is compressed, but not with gzip."),
    "422": ("NoEvent", Problems, "The body is valid JSON, but not an OpenLineage event."),
    "503": ("Unavailable", Failure, "Overload or no database. Wait for `Retry-After` seconds."),
}

# Litestar tells two classes of one name apart by their module paths, so moving a module would
# rename a class in generated clients. These names are fixed instead. Each is found by its class
# name and one field, and the first match wins.
FIXED_COMPONENT_NAMES = {
    ("Graph", "graph"): "http_v1_shapes_graph_Graph",
    ("Graph", "roots"): "core_answers_graph_Graph",
    ("InputField", "datasetVersion"): "column_lineage_InputField",
    ("InputField", "transformationType"): "shapes_datasets_InputField",
    ("Node", "inEdges"): "http_v1_shapes_graph_Node",
    ("Node", "otherNames"): "core_answers_nodes_Node",
}


class _StructsWithUnions(OpenAPISchemaPlugin):
    """Describes structs with a union of untagged structs, which msgspec cannot inspect."""

    def is_plugin_supported_field(self, field_definition: FieldDefinition) -> bool:
        if field_definition.is_union or not field_definition.is_subclass_of(msgspec.Struct):
            return False
        try:
            msgspec.inspect.type_info(field_definition.type_)
        except TypeError:
            return True
        return False

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> Schema:
        fields = msgspec.structs.fields(field_definition.type_)
        schema: Schema = schema_creator.create_component_schema(
            field_definition,
            required=sorted(field.encode_name for field in fields if field.required),
            property_fields={
                field.encode_name: FieldDefinition.from_annotation(
                    field.type, name=field.encode_name
                )
                for field in fields
            },
        )
        return schema


def operations(app: App) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    """Yield the method, path pattern and handler of every HTTP route."""
    for route in app.all_routes():
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in route.route_handler_map.items():
                yield method, route.path_format, handler


def describe(build_app: Callable[..., App]) -> dict[str, Any]:
    app = build_app(
        OpenAPIConfig(
            title="Gabo",
            version=version("gabo-lineage"),
            description="An OpenLineage server. Percent-encode each name that stands in a path.",
            use_handler_docstrings=True,
            render_plugins=[],
        ),
        plugins=[_StructsWithUnions()],
    )
    routes = list(operations(app))  # this registers them, which the schema needs
    spec = _with_fixed_component_names(msgspec.json.encode(app.openapi_schema.to_schema()).decode())
    for method, path, handler in routes:
        if operation := spec["paths"].get(path, {}).get(method.lower()):
            _add_security_and_errors(operation, method, path, handler)
    _, shapes = msgspec.json.schema_components([Failure, Problems])
    components = spec["components"]
    components["schemas"] = dict(sorted((components.get("schemas", {}) | shapes).items()))
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["responses"] = {
        name: {
            "description": text,
            "content": {_JSON: {"schema": {"$ref": f"#/components/schemas/{shape.__name__}"}}},
        }
        for name, shape, text in _ERROR_RESPONSES.values()
    }
    spec["paths"] = {
        path: dict(sorted(methods.items())) for path, methods in sorted(spec["paths"].items())
    }
    return {"openapi": spec.pop("openapi")} | spec


def _with_fixed_component_names(document: str) -> dict[str, Any]:
    """Parse the JSON document, applying FIXED_COMPONENT_NAMES to its schemas and references."""
    names = {}
    for name, schema in json.loads(document)["components"]["schemas"].items():
        for (title, field), fixed in FIXED_COMPONENT_NAMES.items():
            if schema.get("title") == title and field in schema.get("properties", ()):
                names[name] = fixed
                document = document.replace(f'/schemas/{name}"', f'/schemas/{fixed}"')
                break
    spec: dict[str, Any] = json.loads(document)
    schemas = spec["components"]["schemas"]
    spec["components"]["schemas"] = {names.get(name, name): one for name, one in schemas.items()}
    return spec


def _add_security_and_errors(
    operation: dict[str, Any], method: str, path: str, handler: HTTPRouteHandler
) -> None:
    """Add what happens outside the handler's signature: authentication, errors and raw bodies."""
    scope = needed_scope(handler.opt, method)
    operation["security"] = [{"token": [scope.value]}] if scope else []
    statuses = {"400", "401", "403", "503"} if scope else set()
    # Any parameter may name something, as a filter by parent does.
    if "{" in path or "requestBody" in operation or operation.get("parameters"):
        statuses.add("404")
    operation["responses"].get("204", {}).pop("content", None)
    if body := handler.opt.get("body"):
        # `body` is a JSON schema or a Pydantic model.
        schema = dict(body) if isinstance(body, dict) else body.model_json_schema()
        schema = _inline_references(schema, schema.pop("$defs", {}))
        operation["requestBody"] = {"required": True, "content": {_JSON: {"schema": schema}}}
        statuses |= {"408", "413", "415", "422"}
    statuses |= set(handler.opt.get("statuses", ()))
    errors = {
        one: {"$ref": f"#/components/responses/{_ERROR_RESPONSES[one][0]}"} for one in statuses
    }
    operation["responses"] = dict(sorted((operation["responses"] | errors).items()))


def _inline_references(schema: Any, definitions: dict[str, Any]) -> Any:
    """Copy a JSON schema, replacing each `$ref` by its definition."""
    if isinstance(schema, list):
        return [_inline_references(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inline_references(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inline_references(part, definitions) for key, part in schema.items()}


def as_yaml(specification: dict[str, Any]) -> str:
    import yaml

    return yaml.safe_dump(specification, sort_keys=False, width=100)


class _ReferencePage(RapidocRenderPlugin):
    """Litestar's RapiDoc page, with a script from the web app's build so that it works offline."""

    def __init__(self, root_path: str) -> None:
        super().__init__(
            js_url=f"{root_path}/assets/{find_asset('rapidoc-*.js')}",
            favicon=f'<link rel="icon" href="{root_path}/assets/{find_asset("logo-*.svg")}">',
        )

    @staticmethod
    def get_openapi_json_route(request: Request[Any, Any, Any]) -> str:
        return f"{request.scope['root_path']}/api/openapi.json"

    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        # The plugin has no arguments for RapiDoc's options, or for a script that is a module.
        page = super().render(request, openapi_schema)
        page = page.replace(b"<script ", b'<script type="module" ')
        return page.replace(b"<rapi-doc ", b"<rapi-doc %s " % _RAPIDOC_OPTIONS)


def _specification(request: Request[Any, Any, Any]) -> dict[str, Any]:
    with _BUILDING:  # requests that arrive together must not each build it
        spec: dict[str, Any] = request.app.state.specification()
    return spec | {"servers": [{"url": request.scope["root_path"] or "/"}]}


# Litestar's own documentation routes would lack what `describe` adds, and would need a token.
@get("/api/openapi.json", opt=OPEN, include_in_schema=False, sync_to_thread=True)
def get_specification(request: Request[Any, Any, Any]) -> Response[bytes]:
    return Response(msgspec.json.encode(_specification(request)), media_type=_JSON)


@get("/api/docs", opt=OPEN, include_in_schema=False, sync_to_thread=True)
def get_reference(request: Request[Any, Any, Any]) -> Response[bytes]:
    page = _ReferencePage(request.scope["root_path"]).render(request, _specification(request))
    headers = {"Content-Security-Policy": _REFERENCE_POLICY, "Cache-Control": "no-cache"}
    return Response(page, media_type="text/html", headers=headers)


routes = [get_specification, get_reference]

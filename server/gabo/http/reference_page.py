"""An OpenAPI document as one HTML page, with no script and nothing to fetch."""

import json
import re
from collections import defaultdict
from html import escape
from typing import Any

Node = dict[str, Any]

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
code, summary { font-family: ui-monospace, monospace; font-size: .92em; overflow-wrap: anywhere }
details, section { border-top: 1px solid #8884; padding: .5rem 0 }
summary { cursor: pointer }
summary b { display: inline-block; width: 4.5em }
table { border-collapse: collapse; width: 100%; margin: .75rem 0; table-layout: fixed }
th, td { text-align: left; vertical-align: top; padding: .2rem .6rem .2rem 0 }
th { border-bottom: 1px solid #8884 }
h3 { margin: .25rem 0 }
:target { background: #8882 }
"""

_CONSTRAINTS = ("default", "minimum", "maximum")


def reference_page(spec: Node, root_path: str) -> str:
    groups: dict[str, list[str]] = defaultdict(list)
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            group = (operation.get("tags") or ["/".join(path.split("/")[:4])])[0]
            groups[group].append(_operation(spec, method, root_path + path, operation))
    routes = "".join(
        f"<h2>{escape(name)}</h2>{''.join(entries)}" for name, entries in sorted(groups.items())
    )
    shapes = "".join(_shape(name, one) for name, one in spec["components"]["schemas"].items())
    title = escape(f"{spec['info']['title']} {spec['info']['version']} API")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style><main><h1>{title}</h1>"
        f"<p>{_prose(spec['info'])} Send the token as <code>Authorization: Bearer TOKEN</code>. "
        f'For tools, there is <a href="{escape(root_path)}/api/openapi.json">openapi.json</a>.</p>'
        f"{routes}<h2>Shapes</h2>{shapes}</main></html>"
    )


def _operation(spec: Node, method: str, path: str, operation: Node) -> str:
    scopes = [scope for option in operation["security"] for scope in option["token"]]
    access = f"Needs the <code>{escape(scopes[0])}</code> scope." if scopes else "Needs no token."
    inputs = [
        _field(one["name"], one.get("schema", {}), one.get("required"), one["in"], _prose(one))
        for one in operation.get("parameters", ())
    ]
    if body := operation.get("requestBody"):
        inputs.append(("body", _content(body), _prose(body)))
    answers = []
    for status, answer in operation["responses"].items():
        if "$ref" in answer:
            answer = spec["components"]["responses"][answer["$ref"].rpartition("/")[2]]
        answers.append((escape(status), _content(answer), _prose(answer)))
    return (
        f"<details><summary><b>{method.upper()}</b> {escape(path)}</summary>"
        f"<p>{_prose(operation)} {access}</p>"
        f"{_table('Input', inputs)}{_table('Status', answers)}</details>"
    )


def _shape(name: str, schema: Node) -> str:
    fields = [
        _field(key, one, key in schema.get("required", ()))
        for key, one in schema.get("properties", {}).items()
    ]
    return (
        f'<section id="{escape(name)}"><h3>{escape(name)}</h3><p>{_prose(schema)}</p>'
        f"{_table('Field', fields) or _type(schema)}</section>"
    )


def _field(
    name: str, schema: Node, required: object, place: str = "", text: str = ""
) -> tuple[str, str, str]:
    facts = [place and f"in the {place}", "required" if required else ""]
    facts += [f"{key} {json.dumps(schema[key])}" for key in _CONSTRAINTS if key in schema]
    notes = f"{text or _prose(schema)} {escape(', '.join(filter(None, facts)))}"
    return f"<code>{escape(name)}</code>", _type(schema), notes


def _content(part: Node) -> str:
    return " or ".join(_type(one.get("schema", {})) for one in part.get("content", {}).values())


def _type(schema: Node) -> str:
    if "$ref" in schema:
        name = escape(schema["$ref"].rpartition("/")[2])
        return f'<a href="#{name}">{name}</a>'
    if options := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(map(_type, options))
    if "enum" in schema:
        return " or ".join(f"<code>{escape(json.dumps(one))}</code>" for one in schema["enum"])
    if "items" in schema:
        return f"array of {_type(schema['items'])}"
    if isinstance(values := schema.get("additionalProperties"), dict) and values:
        return f"map of {_type(values)}"
    kind = schema.get("format") or schema.get("type", "any")
    return escape(" or ".join(kind) if isinstance(kind, list) else kind)


def _table(heading: str, rows: list[tuple[str, str, str]]) -> str:
    cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return cells and f"<table><tr><th>{heading}</th><th>Type</th><th>Notes</th></tr>{cells}</table>"


def _prose(part: Node) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(part.get("description") or ""))

"""Names in URLs. The path is split as it was sent, and each part is decoded once, after routing.

Servers decode the whole path first, which would turn the `%2F` of `s3%3A%2F%2Fbucket` into a
separator.
"""

from urllib.parse import quote, unquote, unquote_to_bytes

from litestar.types import ASGIApp, Receive, Scope, Send

from gabo.core.errors import InvalidError
from gabo.http.parameters import refuse_unknown_parameters


def routing_path(raw_path: bytes, root_path: str) -> str:
    """The path in one spelling and under the prefix, whether or not a proxy removed that."""
    path = raw_path.decode("latin-1")
    if "%" in path:
        path = "/".join(quote(unquote_to_bytes(part), safe="") for part in raw_path.split(b"/"))
    under_prefix = path == root_path or path.startswith(f"{root_path}/")
    return path if under_prefix else root_path + path


def decode_parameters(app: ASGIApp) -> ASGIApp:
    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        _check_text("path", scope["raw_path"])
        _check_text("query", scope["query_string"])
        refuse_unknown_parameters(scope)
        # A new dictionary, because the router caches the one that it made.
        scope["path_params"] = {
            name: unquote(value) if isinstance(value, str) else value
            for name, value in scope["path_params"].items()
        }
        await app(scope, receive, send)

    return middleware


def _check_text(part: str, raw: bytes) -> None:
    try:
        text = unquote_to_bytes(raw).decode()
    except UnicodeDecodeError:
        raise InvalidError(f"the URL's {part} is not percent-encoded UTF-8") from None
    if "\0" in text:
        raise InvalidError(f"the URL's {part} holds a NUL character (%00)")

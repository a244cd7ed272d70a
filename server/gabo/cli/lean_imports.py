"""Keeps a library's optional parts out of the server."""

import sys
from importlib import import_module


def import_structlog_without_rich() -> None:
    """structlog loads rich and Pygments if it finds them, for tracebacks that Gabo never prints."""
    if "rich" in sys.modules:
        return
    sys.modules["rich"] = None  # type: ignore[assignment]
    try:
        import_module("structlog")
    finally:
        del sys.modules["rich"]

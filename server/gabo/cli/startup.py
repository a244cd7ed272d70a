"""Tunes the garbage collector and the allocator, and keeps unused libraries from loading."""

import ctypes
import gc
import sys
from contextlib import suppress
from importlib import import_module

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_ALLOCATOR_OPTIONS = {_M_TRIM_THRESHOLD: 1 << 20, _M_MMAP_THRESHOLD: 1 << 18, _M_ARENA_MAX: 1}


def collect_seldom() -> None:
    """Collect after 10,000 new objects, not 700: imports and events make few reference cycles."""
    gc.set_threshold(10_000)


def return_freed_memory() -> None:
    """Have glibc give large blocks back at once, and keep one heap for all threads.

    By default it keeps, for each thread, as much as that thread's largest body or answer took.
    """
    with suppress(AttributeError):  # another C library
        for option, value in _ALLOCATOR_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def pause_collection() -> None:
    """Turn collection off while a server starts, since it keeps nearly all that it creates then."""
    gc.disable()


def resume_collection() -> None:
    """Turn collection on for new objects only. Scanning the older ones would delay requests."""
    collect_seldom()
    gc.freeze()
    gc.enable()


def import_structlog_alone() -> None:
    """Import structlog while rich and greenlet look absent.

    structlog loads them if it finds them, for features that Gabo does not use. That adds about a
    tenth to the start time and 5 MB, and structlog has no setting to prevent it.
    """
    hidden = {"rich", "greenlet"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("structlog")
    finally:
        for name in hidden:
            del sys.modules[name]

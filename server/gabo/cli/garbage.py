"""How often Python looks for reference cycles."""

import gc


def collect_seldom() -> None:
    """Imports and events make many objects and few cycles, so the default looks far too often."""
    gc.set_threshold(10_000)


def pause_collecting() -> None:
    """For a server's start, which makes little but what it needs until it stops."""
    gc.disable()


def resume_collecting() -> None:
    """Leaves out all that exists by now, since looking through it would hold requests up."""
    gc.freeze()
    gc.enable()

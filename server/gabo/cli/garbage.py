"""How often Python looks for reference cycles."""

import gc


def collect_seldom() -> None:
    """Imports and events make many objects and few cycles, so the default looks far too often."""
    gc.set_threshold(10_000)

"""Gabo under faults. `python -m tests.faults` is the long run."""

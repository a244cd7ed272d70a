"""Retention: each step is one short transaction, so that ingest goes on beside it."""

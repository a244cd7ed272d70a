"""Gabo, a lineage server."""

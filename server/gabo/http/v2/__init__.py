"""Gabo's own routes."""

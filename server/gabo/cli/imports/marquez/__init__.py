"""`gabo import marquez`: moves a live Marquez in over its API."""

from gabo.cli.imports.marquez.main import command

__all__ = ["command"]

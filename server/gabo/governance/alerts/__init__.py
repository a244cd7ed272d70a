"""Noticing what is late, stuck or broken, and telling people once."""

"""Which names are one node."""

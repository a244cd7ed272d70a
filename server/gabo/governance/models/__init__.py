"""Models, agents and the other things that are built on data."""

"""What importers need to know, and how the ways to capture lineage compare."""

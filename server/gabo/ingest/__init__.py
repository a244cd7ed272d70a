"""Writing: everything that adds to the log or rebuilds from it."""

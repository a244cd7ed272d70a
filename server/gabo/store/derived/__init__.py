"""The derived tables: each module keeps one of them in step with the log."""

"""A copy of the whole database in one file, made without PostgreSQL's own tools."""

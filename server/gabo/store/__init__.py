"""PostgreSQL: the log, and the tables derived from it."""

"""What exists: namespaces, sources, jobs, runs, datasets and their versions.

Each function takes a connection, best one from `plans.reading_by_index`. A page is chosen first,
and its details are then loaded by a fixed number of statements.
"""

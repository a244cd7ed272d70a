"""Directed questions: graphs, columns, impact, root cause and provenance.

`links` gives the edges between jobs and datasets at a moment, and `column_links` those between
columns. Everything else walks these, one step a level, and has `nodes` describe what it reached.
"""

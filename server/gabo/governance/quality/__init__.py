"""Checks and metrics of datasets, from facets, the API and policies."""

"""Declarations as code: `lineage.yaml`, and what applying it does."""

"""Governance on the graph. One package a part."""

"""Lineage from SQL that no listener reported: query logs, folders of SQL and dbt manifests."""

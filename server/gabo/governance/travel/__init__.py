"""Tags travel along column lineage. Nothing is stored: each answer walks today's edges."""

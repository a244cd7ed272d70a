"""Finding datasets and jobs by their words, on PostgreSQL alone."""

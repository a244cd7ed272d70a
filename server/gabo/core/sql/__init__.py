"""What Gabo reads from SQL text."""

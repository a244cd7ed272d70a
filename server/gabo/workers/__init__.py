"""Background work that follows the log."""

"""Changes that people make through the API, turned into events and statements for the log."""

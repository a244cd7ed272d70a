"""Evidence for an auditor: saved impact analyses, and reports that can be verified."""

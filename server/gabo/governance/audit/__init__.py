"""The audit trail: every change by a person or a token."""

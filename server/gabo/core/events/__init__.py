"""What arrives: OpenLineage events, and statements by people."""

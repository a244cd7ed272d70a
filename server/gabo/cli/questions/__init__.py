"""The answers of `gabo lineage`, `impact`, `why`, `search` and `runs`, in each format."""

"""Business terms, critical data elements, and their coverage."""

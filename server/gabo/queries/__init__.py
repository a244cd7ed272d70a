"""Reading: the questions that the interfaces ask."""

"""What is left of an event or a statement once a namespace, job or dataset is erased. Pure."""

"""From an event to facts. Facts merge to the same result in any order, any number of times."""

"""The routes that Marquez has, with its shapes."""

"""The subcommands of `gabo import`: one module or package each, with a `command`."""

"""`gabo import`. Any module of `gabo.cli.imports` that has a `command` is a subcommand."""

import pkgutil
from importlib import import_module

import click

from gabo.cli import imports


class _Imports(click.Group):
    """Imports only the subcommand that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(imports.__path__))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{imports.__name__}.{cmd_name.replace('-', '_')}")
        found: click.Command = module.command
        return found


@click.group("import", cls=_Imports)
def command() -> None:
    """Bring in history from another system."""

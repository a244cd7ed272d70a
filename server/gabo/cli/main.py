"""The `gabo` command."""

import pkgutil
import sys
from difflib import get_close_matches
from importlib import import_module

import click

from gabo.cli import commands
from gabo.cli.garbage import collect_seldom
from gabo.cli.terminal import note
from gabo.core.errors import GaboError, NotFoundError


def _modules() -> dict[str, str]:
    names = (module.name for module in pkgutil.iter_modules(commands.__path__))
    return {
        name.rstrip("_").replace("_", "-"): f"{commands.__name__}.{name}"
        for name in names
        if not name.startswith("_")
    }


class Commands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        modules = _modules()
        if cmd_name not in modules:
            if ctx.resilient_parsing:
                return None
            near = get_close_matches(cmd_name, modules, 1)
            hint = f" Did you mean '{near[0]}'?" if near else ""
            ctx.fail(f"No such command '{cmd_name}'.{hint}")
        command: click.Command = import_module(modules[cmd_name]).command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gabo-lineage", prog_name="gabo")
def gabo() -> None:
    """Gabo, an OpenLineage server on PostgreSQL. Begin with `gabo serve`."""


def main() -> None:
    collect_seldom()
    try:
        status = gabo.main(prog_name="gabo", standalone_mode=False)
    except GaboError as error:
        near = error.near if isinstance(error, NotFoundError) else ()
        note(f"gabo: {error}" + (f" (did you mean: {', '.join(near)})" if near else ""))
        status = 1
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        note(f"gabo: {' '.join(error.format_message().split())}")
        status = error.exit_code
    except click.Abort:
        status = 130
    sys.exit(status if isinstance(status, int) else 0)

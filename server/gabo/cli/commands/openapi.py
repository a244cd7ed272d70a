"""`gabo openapi`."""

import click


@click.command("openapi")
def command() -> None:
    """Print the API's OpenAPI description, as YAML."""
    from gabo.http.openapi import specification_yaml

    click.echo(specification_yaml(), nl=False)

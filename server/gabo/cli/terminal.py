"""Writing to the terminal."""

import click


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a name cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def note(message: str) -> None:
    """A line for the person, kept out of the output that a script reads."""
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)

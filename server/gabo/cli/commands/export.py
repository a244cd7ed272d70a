"""`gabo export`"""

import gzip
import sys
from contextlib import nullcontext

import click

from gabo.cli.output_file import output_file
from gabo.cli.remote import Remote, server_options
from gabo.cli.terminal import note
from gabo.core.errors import GaboError


@click.command()
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--gzip", "packed", is_flag=True, help="Compress. A FILE named *.gz always is.")
@server_options
def command(file: str, packed: bool, remote: Remote) -> None:
    """Write every event and statement as JSON Lines, to FILE or standard output.

    `gabo load` of the result into an empty server gives the same answers.
    """
    packed = packed or file.endswith(".gz")
    if packed and file == "-" and sys.stdout.isatty():
        raise click.UsageError("gzip is not for a terminal: name a FILE")
    lines = 0
    with remote.http() as http, http.stream("GET", "/api/v2/export") as response:
        if not response.is_success:
            response.read()
            response.raise_for_status()
        if "ndjson" not in response.headers.get("Content-Type", ""):
            raise GaboError(f"{remote.url} does not answer as Gabo does")
        with (
            output_file(file) as output,
            gzip.GzipFile("", "wb", 6, output, mtime=0) if packed else nullcontext(output) as sink,
        ):
            for chunk in response.iter_bytes():
                sink.write(chunk)
                lines += chunk.count(b"\n")
    note(f"Exported {lines:,} {'entry' if lines == 1 else 'entries'}.")

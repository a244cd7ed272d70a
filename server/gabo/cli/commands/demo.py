"""`gabo demo`"""

import json
import shlex
from datetime import UTC, datetime
from functools import partial
from urllib.parse import quote

import click

from gabo.cli.demo import DAYS, demo_events, lake, time_of
from gabo.cli.loading.event_file import Entry, Place
from gabo.cli.loading.report import count_of_events, progress_bar, show_reject
from gabo.cli.loading.sender import Sender
from gabo.cli.remote import Remote, server_options
from gabo.core.errors import GaboError


@click.command()
@server_options
def command(remote: Remote) -> None:
    """Load an example: two weeks of a web shop's Airflow, Spark, Trino and dbt runs.

    Running it again adds only the runs that have come due since.
    """
    now = datetime.now(UTC)
    events = [event for event in demo_events(now.date()) if time_of(event) <= now]
    with remote.http() as http, progress_bar() as progress:
        sender = Sender(http, partial(show_reject, progress))
        sender.send(
            Entry(Place("demo", number), json.dumps(event).encode())
            for number, event in enumerate(progress.track(events, description="Loading"), 1)
        )
    if sender.rejected:
        raise GaboError(f"{remote.url} rejected {count_of_events(sender.rejected)} of the demo")
    click.echo(f"Loaded {count_of_events(sender.accepted)}: {DAYS} days of a small web shop.\n")
    click.echo(_suggestions(remote))


def _suggestions(remote: Remote) -> str:
    revenue = f"dataset:{lake.TRINO}:{lake.DAILY_REVENUE.name}"
    questions = {
        "Where does the revenue table come from?": f"lineage?nodeId={quote(revenue, safe=':/')}",
        "Which tables are in the lake?": f"namespaces/{quote(lake.TRINO, safe='')}/datasets",
        "How did the failing dbt test run?": (
            "namespaces/shop-dbt/jobs/lake.marts.shop.customer_value.build.test/runs"
        ),
    }
    lines, curl = [], "curl"
    if remote.token:
        lines += ["Put a token in TOKEN (`gabo token create me --scope read`), then try:", ""]
        curl += ' -H "Authorization: Bearer $TOKEN"'
    for question, path in questions.items():
        lines += [f"# {question}", f"{curl} {shlex.quote(f'{remote.url}/api/v1/{path}')}", ""]
    return "\n".join(lines).rstrip()

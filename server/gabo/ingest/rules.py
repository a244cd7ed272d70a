"""Store a rules file in the log, and apply changed identity rules to the stored names."""

import asyncio
import math
from datetime import UTC, datetime, timedelta
from time import monotonic

import structlog

from gabo.config.rules_file import Config
from gabo.core.access import ANYONE, Caller
from gabo.core.errors import InvalidError
from gabo.core.events.metadata_edit import MetadataEdit
from gabo.core.rules.stored import FILE_AUTHOR, RULES, RULES_FILE, file_entry
from gabo.ingest.prepare import prepare_entry
from gabo.store import log
from gabo.store.database import Connection, Database
from gabo.store.derived import rules
from gabo.store.derived.apply import LoggedEntry, apply
from gabo.store.event_loops import with_write_lock
from gabo.store.named_sql import load_queries
from gabo.store.reads.rules import read_rules

_log = structlog.get_logger()
_SQL = load_queries(__file__)
# A start or a request takes this many steps itself, and leaves the rest to a worker.
FIRST_STEPS = 20
_FEWEST_NAMES = 5
_STEP_SECONDS = 0.007
_QUIET_AFTER_SECONDS = 2.0


async def store_file(database: Database, config: Config) -> None:
    """Put the file's rules in force on all servers, unless they are. With no file, change none."""
    async with database.writing() as connection:
        stored = await read_rules(connection)
        if config.from_file and (sections := file_entry(config)) != stored.file_sections:
            at = datetime.now(UTC)
            if stored.file:  # The newest file counts, and another server's clock may be ahead.
                at = max(at, stored.file.at + timedelta(microseconds=1))
            edit = MetadataEdit(
                subject=RULES,
                name=at.isoformat(),
                topic=RULES_FILE,
                value=sections,
                author=FILE_AUTHOR,
                at=at,
            )
            await _append(connection, edit, config)
            _log.info("stored the rules file's changes for all servers", sections=list(sections))
        elif not config.from_file and await rules.needs_released_file(connection, None):
            _log.warning("no --config: the identity rules of the earlier release no longer apply")
        await rules.switch_to(connection, await read_rules(connection))


async def check_rules_are_known(connection: Connection, config: Config) -> None:
    """Refuse a command that would split tables which the first release joined by its rules file."""
    if not config.from_file and await rules.needs_released_file(connection, None):
        raise InvalidError(
            "an earlier release joined names here by a rules file that the database does not hold "
            "yet: give that file with --config, or an empty file to drop its rules"
        )


async def apply_to_names(database: Database, steps: int | None = None, *, pause: float = 0) -> bool:
    """Apply changed identity rules, to at most `steps` full pages. Return whether that is done.

    The write lock is free between steps, and goes to the writers that waited for it. `pause`
    leaves it free for longer: for that share of the time that the last step took.
    """
    left = math.inf if steps is None else steps * rules.NAMES_PER_STEP
    pace = _StepSize()

    async def step(connection: Connection) -> bool:
        started = monotonic()
        more = await rules.apply_step(connection, await read_rules(connection), pace.size)
        pace.adjust(monotonic() - started, await connection.fetchval(_SQL["last_seq"]))
        return more

    while left > 0:
        left -= pace.size
        if not await with_write_lock(database, step):
            return True
        await asyncio.sleep(pause * pace.seconds)
    return False


class _StepSize:
    """Chooses how many names a step maps: few while events arrive, since they wait for it."""

    def __init__(self) -> None:
        self.size, self.seconds = min(_FEWEST_NAMES, rules.NAMES_PER_STEP), 0.0
        self._last_seq: int | None = None
        self._busy_until = 0.0

    def adjust(self, seconds: float, last_seq: int) -> None:
        if self._last_seq not in (None, last_seq):
            self._busy_until = monotonic() + _QUIET_AFTER_SECONDS
        self._last_seq, self.seconds = last_seq, seconds
        growth = min(2, _STEP_SECONDS / seconds) if monotonic() < self._busy_until else 2
        self.size = min(max(round(self.size * growth), _FEWEST_NAMES), rules.NAMES_PER_STEP)


async def _append(connection: Connection, edit: MetadataEdit, config: Config) -> None:
    entry = prepare_entry(edit.document(), Caller(edit.author, ANYONE.scopes), config)
    assert entry is not None
    [seq] = (await log.append(connection, [entry.row])).values()
    await apply(connection, [LoggedEntry(seq, entry.row.received_at, entry.result)], config)

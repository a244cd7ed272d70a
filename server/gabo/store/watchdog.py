"""Detect a database connection that has stopped answering, without cutting off slow statements.

A timeout cannot tell the two apart. So once a connection has been in use for 5 s, a second one asks
PostgreSQL every 5 s what that session is doing.
"""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any

import asyncpg
import structlog

from gabo.store.statement_hooks import HookedConnection

_log = structlog.get_logger()

CHECK_EVERY_SECONDS = 5.0
_CHECKS_BEFORE_DROP = 2

# Also ends any session of Gabo's that blocks ours while its own client sends nothing.
_SESSION = """
    WITH ours AS MATERIALIZED (
        SELECT pid, state_change, wait_event_type FROM pg_stat_activity WHERE application_name = $1
    ), frozen AS MATERIALIZED (
        SELECT holder.pid FROM ours, pg_stat_activity holder
        WHERE ours.wait_event_type = 'Lock' AND holder.pid = ANY(pg_blocking_pids(ours.pid))
          AND holder.application_name LIKE 'gabo %' AND holder.usename = session_user
          AND holder.wait_event_type = 'Client'
          AND holder.state_change < clock_timestamp() - make_interval(secs => $2)
    )
    SELECT bool_or(wait_event_type IS DISTINCT FROM 'Client') AS working,
           max(state_change) AS changed_at,
           (SELECT count(pg_terminate_backend(pid)) FROM frozen) AS ended
    FROM ours
"""


async def connect_named(*arguments: Any, **options: Any) -> "asyncpg.Connection":
    """Connect with a unique `application_name`, which finds the session even behind a pooler."""
    options["server_settings"] = {"application_name": f"gabo {secrets.token_hex(6)}"}
    options["connection_class"] = HookedConnection
    connection: asyncpg.Connection = await asyncpg.connect(*arguments, **options)
    return connection


class ConnectionWatchdog:
    """Calls `on_silence` if the session shows no activity in two checks before `close`."""

    def __init__(self, url: str, name: str, on_silence: Callable[[], None]) -> None:
        self._url, self._name, self._on_silence = url, name, on_silence
        self._pending: asyncio.TimerHandle | asyncio.Task[None]
        self._pending = asyncio.get_running_loop().call_later(CHECK_EVERY_SECONDS, self._begin)

    def close(self) -> None:
        self._pending.cancel()

    def _begin(self) -> None:
        self._pending = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        seen, unchanged = await self._session_activity(), 0
        while unchanged < _CHECKS_BEFORE_DROP:
            await asyncio.sleep(CHECK_EVERY_SECONDS)
            before, seen = seen, await self._session_activity()
            unchanged = unchanged + 1 if seen == before else 0
        _log.warning("dropped a database connection that went silent")
        self._on_silence()

    async def _session_activity(self) -> object:
        """Return a value that stays equal only while the session is stuck, gone or unreachable."""
        connection = None
        try:
            async with asyncio.timeout(CHECK_EVERY_SECONDS):
                connection = await asyncpg.connect(self._url, statement_cache_size=0)
                silence = CHECK_EVERY_SECONDS * _CHECKS_BEFORE_DROP
                [session] = await connection.fetch(_SESSION, self._name, silence)
        except (OSError, asyncpg.PostgresConnectionError, asyncpg.InterfaceError):
            return None
        except asyncpg.PostgresError:  # such as too many connections: PostgreSQL is there
            return object()
        finally:
            if connection:
                connection.terminate()
        if session["ended"]:
            _log.warning("ended the database session of a frozen Gabo that held a lock")
        return object() if session["working"] else session["changed_at"]

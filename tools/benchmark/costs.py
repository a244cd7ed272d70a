"""Measures a server's memory, disk use, start-up time and replay rate."""

import asyncio
import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import asyncpg

from tools.benchmark.http_client import Connection, WrongAnswerError

_START_TIMEOUT_SECONDS = 120


def peak_memory(pid):
    """Sum the peak resident bytes of a process and its children, except PostgreSQL. Linux only."""
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    if status["Name"].strip() == "postgres":
        return 0
    return int(status["VmHWM"].split()[0]) * 1024 + sum(map(peak_memory, _children(pid)))


def cpu_seconds(pid):
    """Sum the CPU time of a process and its children, living or ended. Linux only."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        living = sum(map(cpu_seconds, _children(pid)))
    except OSError:  # it has just ended, and now counts for its parent
        return 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + living


def stolen_seconds():
    """Sum the CPU time that the host of this virtual machine has given to others. Linux only."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def _children(pid):
    return " ".join(f.read_text() for f in Path(f"/proc/{pid}").glob("task/*/children")).split()


async def database_bytes(url):
    connection = await asyncpg.connect(url)
    try:
        for setting in ("fsync", "synchronous_commit"):
            if await connection.fetchval("SELECT current_setting($1)", setting) != "on":
                raise WrongAnswerError(f"the benchmark needs PostgreSQL's {setting} on")
        return await connection.fetchval("SELECT pg_database_size(current_database())")
    finally:
        await connection.close()


async def start_to_ready(target, command, times):
    """Measure the median seconds from running a command until its server lists namespaces."""
    return statistics.median([await _start(target, command) for _ in range(times)])


async def _start(target, command):
    if await _is_ready(target):
        raise WrongAnswerError(f"a server is running at {target.url} already")
    started = time.perf_counter()
    server = await asyncio.create_subprocess_exec(
        *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        await until_ready(target, server, command[0])
        return time.perf_counter() - started
    finally:
        with suppress(ProcessLookupError):
            server.terminate()
        await server.wait()


async def until_ready(target, process, name):
    deadline = time.monotonic() + _START_TIMEOUT_SECONDS
    while not await _is_ready(target):
        if process.returncode is not None or time.monotonic() > deadline:
            raise WrongAnswerError(f"{name} never answered at {target.url}")
        await asyncio.sleep(0.02)


async def _is_ready(target):
    with suppress(OSError):
        async with Connection(target) as connection:
            return (await connection.request("GET", "/api/v1/namespaces"))[0] == 200
    return False


def replay(database_url):
    """Times the whole `gabo replay` command, its start included."""
    started = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-m", "gabo", "replay"],
        env=os.environ | {"GABO_DATABASE_URL": database_url},
        text=True,
    )
    events = int(output.split()[1].replace(",", ""))
    return {"events": events, "rate": round(events / (time.perf_counter() - started), 1)}

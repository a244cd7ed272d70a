"""Run heavy work in a child process that exists only while there is such work.

Threads cannot keep heavy work away from events. A computation, a garbage collection or the encoding
of a large answer holds the interpreter for up to seconds, but a process can be stopped at once.

Each call has a socket of its own. The child greets the server on it, the server sends one request,
and the child its replies. Closing the socket cancels the work.
"""

import asyncio
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from time import monotonic
from typing import Any

import structlog

from gabo.core.errors import GaboError, UnavailableError
from gabo.core.limits import MIB
from gabo.store import side_process_start
from gabo.store.priority import CORES, URGENT, ProcessPauses

_log = structlog.get_logger()

IDLE_SECONDS = 60.0
_START_SECONDS = 20.0
_RETRY_START_SECONDS = 300.0
_NICENESS = 5
# The server, its statement, the child and the child's statement then have a core each.
_CORES_FOR_NO_PAUSES = 4
# Starting and ending a process would hold up the main loop. A child ends with this thread.
_PARENT_THREAD = ThreadPoolExecutor(1, "side-process")

Reply = Callable[[Any], Awaitable[None]]


class NoSideProcessError(GaboError):
    """The process could not start, so the server must do the work itself."""


class SideProcess:
    """The server's end. It runs `python -m module`, whose first request is `setup`.

    Use it on the main loop only.
    """

    def __init__(self, module: str, setup: object) -> None:
        self._module, self._setup = module, setup
        self._child: _Child | None = None
        self._calls = 0
        self._idle_timer: asyncio.TimerHandle | None = None
        self._retry_at = 0.0

    def another(self) -> "SideProcess":
        """Return one like this, for work that should not share an interpreter with this one's."""
        return SideProcess(self._module, self._setup)

    @property
    def is_running(self) -> bool:
        return self._child is not None and not self._child.has_ended

    @property
    def is_busy(self) -> bool:
        return self._calls > 0

    @property
    def may_start(self) -> bool:
        return monotonic() >= self._retry_at

    async def call(self, request: object) -> AsyncGenerator[Any]:
        """Yield the replies to a request. Raises `UnavailableError` if the child dies meanwhile."""
        self._calls += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            with closing(await self._open_call()) as channel:
                await channel.send(request)
                while (reply := await channel.receive()) is not None:
                    yield reply
        except (OSError, EOFError) as error:
            raise UnavailableError("the process that did this work ended: try again") from error
        finally:
            self._calls -= 1
            if not self._calls:
                self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end)

    async def aclose(self) -> None:
        self._end()

    def _end(self) -> None:
        if self._child:
            self._child.end()
            self._child = None

    async def _open_call(self) -> "_Channel":
        child = await self._started_child()
        try:
            return await child.open_call()
        except (OSError, EOFError):  # it was dying, and the system had not yet said so
            if self._child is child:
                self._end()
        return await (await self._started_child()).open_call()

    async def _started_child(self) -> "_Child":
        if not self.may_start:
            raise NoSideProcessError("it failed to start a short while ago")
        try:
            if not (self._child and self.is_running):
                self._end()
                self._child = _Child(self._module, self._setup)
            child = self._child
            await asyncio.shield(child.started)
        except (OSError, EOFError) as error:
            if self.may_start:
                _log.warning("no side process, so heavy work may delay events", cause=repr(error))
            self._retry_at = monotonic() + _RETRY_START_SECONDS
            self._end()
            raise NoSideProcessError(repr(error)) from error
        return child


class _Child:
    def __init__(self, module: str, setup: object) -> None:
        self._control, theirs = socket.socketpair()
        self._control.setblocking(False)
        self._process = _PARENT_THREAD.submit(_spawn, module, theirs)
        self._pauses: ProcessPauses | None = None
        self.started = asyncio.create_task(self._start(setup))

    @property
    def process(self) -> subprocess.Popen[bytes]:
        return self._process.result()

    @property
    def has_ended(self) -> bool:
        return self._process.done() and (
            self._process.exception() is not None or self.process.poll() is not None
        )

    async def _start(self, setup: object) -> None:
        async with asyncio.timeout(_START_SECONDS):
            process = await asyncio.shield(asyncio.wrap_future(self._process))
            if not await asyncio.get_running_loop().sock_recv(self._control, 1):
                raise EOFError("the process ended at once")
            with closing(await self._open_channel()) as channel:
                if CORES < _CORES_FOR_NO_PAUSES and self._control.fileno() >= 0:  # not yet ended
                    self._pauses = ProcessPauses(URGENT, process.send_signal)
                await channel.send(setup)
                await channel.receive()

    async def open_call(self) -> "_Channel":
        """Return a new channel, once the child has shown that it is alive."""
        channel = await self._open_channel()
        try:
            await channel.receive()
        except BaseException:
            channel.close()
            raise
        return channel

    async def _open_channel(self) -> "_Channel":
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
        return await _Channel.on(ours)

    def end(self) -> None:
        def kill() -> None:
            self.process.kill()
            self.process.wait()

        self._control.close()
        if self._pauses:
            self._pauses.close()
        _PARENT_THREAD.submit(kill)


def _spawn(module: str, control: socket.socket) -> subprocess.Popen[bytes]:
    with control:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", side_process_start.__name__, module],
            stdin=control.fileno(),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            # Ctrl-C is the server's to handle. And where `side_process_start` cannot help, the
            # system ends a stopped group of processes when their parent dies.
            process_group=0,
        )
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return process


class Calls:
    """The child's end. Call `read_setup`, and then `answer`."""

    def __init__(self) -> None:
        self._control = socket.socket(fileno=os.dup(0))

    async def read_setup(self) -> Any:
        self._first = await self._next_channel()
        return await self._first.receive()

    async def answer(self, handle: Callable[[Any, Reply], Awaitable[None]]) -> None:
        """Tell the server that this process is ready, and run `handle` for each request."""
        with closing(self._first):
            await self._first.send(None)
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(_answer_one(await self._next_channel(), handle))

    async def _next_channel(self) -> "_Channel":
        _, descriptors, _, _ = await asyncio.to_thread(socket.recv_fds, self._control, 1, 1)
        if not descriptors:  # the server has gone
            os._exit(0)
        return await _Channel.on(socket.socket(fileno=descriptors[0]))


async def _answer_one(channel: "_Channel", handle: Callable[[Any, Reply], Awaitable[None]]) -> None:
    async def work(request: Any) -> None:
        try:
            await handle(request, channel.send)
            await channel.send(None)
        except Exception as error:
            expected = isinstance(error, GaboError | ConnectionError)
            _log.warning("work in the side process failed", cause=str(error), exc_info=not expected)
        finally:
            channel.close()

    with closing(channel), suppress(OSError, EOFError):
        await channel.send(None)  # the greeting
        working = asyncio.create_task(work(await channel.receive()))
        try:
            await channel.receive()  # fails when either end closes the socket
        finally:
            working.cancel()


class _Channel:
    """Carries pickled values between a server and its own child."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self.close = writer.close

    @classmethod
    async def on(cls, connected: socket.socket) -> "_Channel":
        return cls(*await asyncio.open_unix_connection(sock=connected, limit=MIB // 4))

    async def send(self, value: object) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError("the other process closed the socket")
        content = pickle.dumps(value)
        self._writer.writelines((len(content).to_bytes(8), content))
        await self._writer.drain()

    async def receive(self) -> Any:
        size = int.from_bytes(await self._reader.readexactly(8))
        return pickle.loads(await self._reader.readexactly(size))

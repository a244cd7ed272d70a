"""A side process never outlives its server."""

import signal
import subprocess
import sys

import pytest

from tests.support.server import PATIENCE

# The outer process adopts orphans, as a container's init does. It is in their session, so the
# system does not end a stopped one by itself.
KILL_THE_SERVER_AT_ITS_FIRST_PAUSE = """
import ctypes, os, signal, subprocess, uvloop
from gabo.store import side_process
from gabo.store.priority import URGENT

def pause_and_die(process, number):
    assert number == signal.SIGSTOP
    os.kill(process.pid, number)
    os.kill(os.getpid(), signal.SIGKILL)

async def serve():
    side_process.CORES, subprocess.Popen.send_signal = 1, pause_and_die
    with URGENT:
        await anext(side_process.SideProcess("gabo.cli.side_process", None).call(None))

PR_SET_CHILD_SUBREAPER = 36
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
if not (server := os.fork()):
    uvloop.run(serve())
signal.alarm(60)
for pid in (server, -1):
    print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_side_process_that_is_paused_while_it_starts_ends_with_its_server():
    command = [sys.executable, "-c", KILL_THE_SERVER_AT_ITS_FIRST_PAUSE]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.stdout.split() == [str(-signal.SIGKILL)] * 2, ended.stderr

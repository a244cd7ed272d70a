"""Make a side process end with its server, tell the server so, and run the module that is named.

A server that is killed cannot continue a process that it has paused. So it pauses none before this
has run, which comes ahead of the slow imports.
"""

import ctypes
import os
import runpy
import signal
import sys

_PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    try:
        os.write(0, b".")  # standard input is the socket to the server
    except ConnectionError:  # the server has gone
        sys.exit()
    runpy.run_module(sys.argv[1], run_name="__main__")

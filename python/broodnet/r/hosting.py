"""Letting a Python process end cleanly when it hosts R through rpy2. Standard library only."""

import atexit
import ctypes
import os
import platform
import sys
import time


def prepare_exit(r_home: str) -> None:
    if "rpy2.rinterface" in sys.modules:
        # Registered after rpy2's own handler, which ends R, so it runs before it.
        atexit.register(_end_reticulate, r_home)


def _end_reticulate(r_home: str) -> None:
    from rpy2.situation import get_rlib_path

    # This stops reticulate's poller, which would call into the ended R and crash.
    os.environ["RETICULATE_ENABLE_PYTHON_FINALIZER"] = "true"
    # reticulate's finalizer takes the GIL and keeps it. rpy2 would wait for ever; PyDLL holds it already.
    finalize = ctypes.PyDLL(get_rlib_path(r_home, platform.system())).R_RunExitFinalizers
    finalize.restype = None
    finalize()
    # The poller may wake once more.
    time.sleep(0.6)

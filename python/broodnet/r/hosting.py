"""Letting a Python process end when it hosts R through rpy2. Standard library only."""

import atexit
import ctypes
import platform
import sys


def prevent_hang_at_exit(r_home: str) -> None:
    """reticulate's exit finalizer takes the GIL and keeps it, and rpy2 then waits for it for ever.

    So run R's finalizers before rpy2 does, through PyDLL, which holds the GIL already.
    """
    if "rpy2.rinterface" in sys.modules:
        from rpy2.situation import get_rlib_path

        finalize = ctypes.PyDLL(get_rlib_path(r_home, platform.system())).R_RunExitFinalizers
        finalize.restype = None
        atexit.register(finalize)

import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def with_rpy2(rscript):
    """Run Python code that can use `robjects`, and return what it prints.

    It gets a new process that loads R first: conda's R can't load after the system's older libstdc++.
    """

    def run(code):
        command = [sys.executable, "-c", f"from rpy2 import robjects\n{code}"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run

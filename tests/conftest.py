"""Fixtures for what lies outside the repository. In CI, anything missing fails instead of skipping."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A shell's background job starts with Ctrl-C ignored, and would pass that on to the tests of interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public data, with workflows/, tables/ and messy/ in it."""
    folder = os.environ.get("BROODNET_DATA")
    if not folder or not Path(folder, "workflows").is_dir():
        lacking("BROODNET_DATA does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def fashion_folder():
    folder = Path("/usr/share/datasets/fashion-mnist")
    if not folder.is_dir():
        lacking("dataset-fashion-mnist is not installed")
    return folder


@pytest.fixture(scope="session")
def rscript():
    """Run R code in a new process that uses this Python, and return what it prints."""
    if not shutil.which("Rscript"):
        lacking("Rscript is not on the PATH")

    def run(code, *arguments, **environment):
        command = ["Rscript", str(code)] if isinstance(code, Path) else ["Rscript", "-e", code]
        env = {**os.environ, "RETICULATE_PYTHON": sys.executable, **environment}
        done = subprocess.run(
            [*command, *map(str, arguments)], capture_output=True, text=True, env=env, timeout=600
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def cluster():
    """A client of two Dask worker processes on loopback."""
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as workers, Client(workers) as client:
        yield client

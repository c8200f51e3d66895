import os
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


@pytest.fixture
def start_r(rscript, tmp_path):
    started = []

    def start(code):
        (tmp_path / "script.R").write_text(code)
        environment = {**os.environ, "RETICULATE_PYTHON": sys.executable}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(["Rscript", "script.R"], cwd=tmp_path, env=environment, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()

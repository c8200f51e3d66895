"""Prepared rows leave the temporary folder however their process ends."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from broodnet.model.spill import spill_folder

WAITING = """
import signal, sys
from broodnet.model.spill import spill_folder
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
with spill_folder() as folder:
    (folder / "rows").write_text("private")
    print(folder, flush=True)
    sys.stdin.read()
"""


def test_the_folder_goes_with_its_block():
    with spill_folder() as folder:
        (folder / "rows").touch()
    assert not folder.exists()


@pytest.mark.parametrize("ending", ["kill", *(["hang up"] if os.name == "posix" else [])])
def test_the_folder_goes_when_the_process_is_killed(ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WAITING], start_new_session=True, **pipes) as process:
        folder = Path(process.stdout.readline().strip())
        assert (folder / "rows").exists()
        if ending == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGHUP)  # A closed terminal signals the whole group.
        assert process.wait() != 0
    for _ in range(600):
        if not folder.exists():
            break
        time.sleep(0.1)
    assert not folder.exists()

"""What differs between Windows and other systems. `make test-windows` runs these there too."""

import os
import subprocess
import sys

import pandas as pd
import pytest

import broodnet as bn
from broodnet.writing import replacing

COMMAND = [sys.executable, "-m", "broodnet"]
windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems replace any file")
posix = pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")


@pytest.mark.parametrize("line", ["predict chicks.brood 없음.csv", "predict chicks.brood test.csv --없음"])
def test_piped_errors_are_utf8_whatever_the_code_page(folder, line):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, *line.split()], capture_output=True, env=environment)
    assert done.returncode and "없음" in done.stderr.decode()


def test_wildcards_are_expanded_in_order(run, folder):
    rows = pd.read_csv("test.csv", dtype=str)
    (folder / "[new]").mkdir()
    rows[30:].to_csv("[new]/part2.csv", index=False)
    rows[:30].to_csv("[new]/part1.csv", index=False)
    whole = run("predict chicks.brood test.csv")
    assert whole.code == 0
    assert run("predict chicks.brood [new]/part*.csv").out == whole.out
    assert run("predict chicks.brood", folder / "[new]/part?.csv").out == whole.out
    assert run("train tr*.csv --target breeds --test [new]/part*.csv --epochs 1 --out new.brood").code == 0
    assert "would overwrite an input" in run("predict chicks.brood [new]/* --out [new]/part2.csv").err
    assert "Can't read none*.csv. There is no such file" in run("predict chicks.brood none*.csv").err


@pytest.mark.skipif(sys.platform == "win32", reason="no name has a star there")
def test_a_files_own_name_is_no_pattern(run, folder):
    (folder / "t*.csv").write_bytes((folder / "test.csv").read_bytes())
    assert run("predict chicks.brood t*.csv") == run("predict chicks.brood test.csv")


@windows
def test_an_output_that_is_open_is_refused_before_the_work(run, folder):
    with (folder / "chicks.brood").open("rb"):
        done = run("train absent.csv --target breeds --out chicks.brood")
    assert done.code == 1 and "open in another program" in done.err


@windows
def test_a_read_only_output_is_refused_before_the_work(run, folder):
    (folder / "chicks.brood").chmod(0o444)
    done = run("train absent.csv --target breeds --out chicks.brood")
    assert done.code == 1 and "read-only" in done.err


@windows
def test_a_result_is_kept_if_its_file_is_opened_during_the_work(tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("old")
    with pytest.raises(bn.InputError, match="open in another program") as caught, replacing(out) as draft:
        draft.write_text("new")
        held = out.open()
    held.close()
    (kept,) = set(tmp_path.iterdir()) - {out}
    assert (out.read_text(), kept.read_text()) == ("old", "new") and str(kept) in str(caught.value)


@posix
@pytest.mark.parametrize(
    ("name", "ignored", "code"), [("SIGHUP", False, 129), ("SIGTERM", False, 143), ("SIGHUP", True, 0)]
)
def test_a_signal_leaves_no_draft_and_nohup_is_honoured(folder, name, ignored, code):
    script = f"""
import os, signal, sys
from broodnet.cli import main
signal.signal(signal.{name}, signal.{"SIG_IGN" if ignored else "SIG_DFL"})
os.fsync = lambda _: signal.raise_signal(signal.{name})
sys.exit(main("predict chicks.brood test.csv --out out.csv".split()))
"""
    before = set(folder.iterdir())
    assert subprocess.run([sys.executable, "-c", script]).returncode == code
    assert set(folder.iterdir()) - before == ({folder / "out.csv"} if ignored else set())

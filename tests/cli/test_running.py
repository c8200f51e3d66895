"""How the process behaves, mostly as a real one."""

import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "broodnet"]
PREDICT = [*COMMAND, "predict", "chicks.brood", "test.csv"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "train", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "--target" in done.stdout
    assert "argparse" in imported and not imported & {"numpy", "pandas", "numba", "sklearn"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "commands:"),
        ("train train.csv", "--target"),
        ("train train.csv --target breeds --reprot x", "Did you mean '--report'"),
        ("train train.csv --target breeds --role ring", "COLUMN=ROLE"),
        ("train train.csv --target breeds --sensitivity 0.9 --precision 0.9", "not allowed with"),
    ],
)
def test_wrong_usage_exits_with_2(run, line, message):
    done = run(line)
    assert (done.code, done.out) == (2, "") and message in done.err


def test_a_warning_is_one_line_even_when_quiet(run, folder):
    lines = (folder / "test.csv").read_text().splitlines()
    lines[5] = "00001,broken," + lines[5].split(",", 2)[2]
    (folder / "test.csv").write_text("\n".join(lines))
    done = run("predict chicks.brood test.csv --quiet")
    assert done.code == 0 and len(done.out.splitlines()) == len(lines)
    of_cell, of_row = done.err.splitlines()
    assert of_cell.startswith("broodnet: warning: ") and "--text" in of_cell
    assert of_row.startswith("broodnet: warning: ") and "'wing_length' in row 5" in of_row


def test_an_unforeseen_error_has_no_traceback(run, monkeypatch):
    monkeypatch.setattr("broodnet.tasks.Classification.evaluate", lambda *_, **__: 1 / 0)
    done = run("evaluate chicks.brood test.csv")
    assert done.code == 1 and "ZeroDivisionError" in done.err and "Traceback" not in done.err


def test_a_closed_pipe_is_silent(folder):
    process = subprocess.Popen(PREDICT, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_output_that_does_not_fit_is_an_error(folder):
    with (folder / "out.csv").open("w") as out:
        unbuffered = {**os.environ, "PYTHONUNBUFFERED": "1"}
        limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *PREDICT]
        done = subprocess.run(limited, stdout=out, stderr=subprocess.PIPE, text=True, env=unbuffered)
    assert (
        done.returncode == 1 and done.stderr.endswith("File too large.\n") and "Traceback" not in done.stderr
    )


def test_output_redirected_to_an_input_is_refused(run, folder, monkeypatch):
    before = (folder / "test.csv").read_bytes()
    with (folder / "test.csv").open("a") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        done = run("predict chicks.brood test.csv")
    assert done.code == 1 and (folder / "test.csv").read_bytes() == before


@posix
def test_ctrl_c_stops_training_and_leaves_nothing(folder):
    before = set(folder.iterdir())
    command = [*COMMAND, "train", "train.csv", "--target", "breeds", "--epochs", "1000000"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "identifier" in process.stderr.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            said = process.stderr.read()
        finally:
            process.kill()
    assert said.endswith("Interrupted.\n") and "Traceback" not in said and set(folder.iterdir()) == before

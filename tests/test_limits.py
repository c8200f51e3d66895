"""Each refusal in docs/limits.md comes quickly, in a process with little memory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import broodnet

# The cap is on what the case itself allocates, on top of the imports.
CAPPED = """
import gzip, resource, signal, struct, sys, zipfile
from pathlib import Path
import numpy as np, openpyxl, pytest
import broodnet as bn
for name in ("Classifier", "read_table", "confusion_matrix", "plot_images"):
    getattr(bn, name)

def text(content):
    Path("t.csv").write_text(content)
    return "t.csv"

def sparse_file(name, start, size):
    with open(name, "wb") as file:
        file.write(start)
        file.truncate(size)
    return name

def far_corners():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "a", "b"
    book.save("t.xlsx")
    return "t.xlsx"

def model_file(json_bytes, array_bytes, body=b""):
    import zlib
    header = struct.pack("<8sIIQQ", b"\\x89BROOD\\r\\n", 1, zlib.crc32(body), json_bytes, array_bytes)
    return sparse_file("m.brood", header + body, 32 + json_bytes + array_bytes)

line = next(line for line in open("/proc/self/status") if line.startswith("VmData"))
resource.setrlimit(resource.RLIMIT_DATA, (int(line.split()[1]) * 1024 + 2**30,) * 2)
for case, message in zip(sys.argv[1::2], sys.argv[2::2]):
    print(case, flush=True)
    signal.alarm(30)
    with pytest.raises(bn.BroodnetError, match=message):
        exec(case)
"""
REFUSALS = {
    "bn.Sequential([bn.Dense(10**6, input_shape=(10**6,))])": "250,000,000",
    "bn.Sequential([bn.Dense(1)] * 1001).build((None, 1))": "1,000",
    "bn.Input((1,) * 9)": "sizes of one row",
    "bn.to_categorical([10**9])": "100,000",
    "bn.to_categorical(np.arange(50_000))": "cells",
    "bn.confusion_matrix(truth=np.arange(10**5), predicted=np.arange(10**5))": "5,000",
    "bn.plot_images(np.zeros((401, 2, 2)), count=401)": "400",
    "bn.Classifier().fit(np.zeros((60_000, 1)), np.arange(60_000) // 3)": "10,000",
    "bn.Classifier(folds=101).fit([[0], [1]], [0, 1])": "100",
    "bn.Classifier(repeats=101).fit([[0], [1]], [0, 1])": "100",
    "bn.Classifier(hidden=[10**6] * 2).fit([[0], [1]], [0, 1])": "250,000,000",
    "bn.read_table(text('a,' * 200_000 + '\\n' + '1,' * 200_000))": "100,000",
    "bn.read_table(text('a' * 5_000_000))": "4,194,304",
    "bn.read_table(sparse_file('big.csv', b'a,b\\n1,2\\n' * 9999, 9 * 2**30))": "8 GB",
    "bn.read_table(far_corners())": "cells",
    "bn.load(model_file(10, 5 * 2**30))": "too large",
    "bn.load(model_file(300 * 2**20, 0))": "too large",
    "bn.load(model_file(10**6, 0, b'[' * 10**6))": "damaged",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is set through /proc")
def test_refusals_under_a_cap_on_memory_and_time(tmp_path):
    cases = [part for pair in REFUSALS.items() for part in pair]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *cases], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines() == list(REFUSALS)


def test_an_install_is_never_written_to(tmp_path):
    """Permissions don't bind root, so this looks for writes instead of forbidding them."""
    ignored = shutil.ignore_patterns("__pycache__")
    install = shutil.copytree(Path(broodnet.__file__).parent, tmp_path / "site/broodnet", ignore=ignored)
    before = sorted(install.rglob("*"))
    code = "import broodnet as bn; bn.Classifier().fit(bn.simulate_chicks()[0], 'breeds'); print(bn.__file__)"
    environment = {**os.environ, "PYTHONPATH": str(install.parent)}
    done = subprocess.run([sys.executable, "-B", "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout.startswith(str(install)), done.stderr
    assert sorted(install.rglob("*")) == before

"""Each pair of examples prints the same numbers, and fetches its data safely."""

import csv
import functools
import gzip
import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")


@pytest.fixture
def some_fashion(fashion_folder, tmp_path):
    for path in fashion_folder.glob("*.gz"):
        with gzip.open(path) as whole:
            part = whole.read(16 + 2000 * 784 if "images" in path.name else 8 + 2000)
        (tmp_path / path.name).write_bytes(gzip.compress(part, 1))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "parameters", "least", "most"),
    [
        ("wine_colour", "2,126", 0.98, 1),
        ("wine_quality", "2,139", 0.5, 0.65),  # two merged classes would score about 0.8
        ("fashion_mnist", "101,770", 0.78, 1),
        ("titanic", "45", 0.75, 1),
        ("iris", "67", 0.88, 1),
        ("iris_callbacks", "38,403", 0.85, 1),
        ("diabetes", "2,689", 0.7, 1),
    ],
)
def test_r_and_python_print_the_same(name, parameters, least, most, data, rscript, request):
    folder = request.getfixturevalue("some_fashion") if name == "fashion_mnist" else data / "workflows"
    done = subprocess.run(
        [sys.executable, f"examples/python/{name}.py", folder], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert rscript(Path(f"examples/r/{name}.R"), folder).split() == done.stdout.split()
    assert f"Total params: {parameters}\n" in done.stdout
    scores = [float(score) for score in re.findall(r"Test loss .*, accuracy ([\d.]+)", done.stdout)]
    assert least <= min(scores) <= max(scores) <= most
    assert Path("Rplots.pdf").is_file()


def test_r_and_python_predict_the_same_amounts(data, rscript):
    command = [sys.executable, "examples/python/wine_alcohol.py", data / "workflows"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert rscript(Path("examples/r/wine_alcohol.R"), data / "workflows").split() == done.stdout.split()
    assert min(map(float, re.findall(r"Squared correlation +([\d.]+)", done.stdout))) > 0.6


def test_r_and_python_validate_alike(rscript):
    done = subprocess.run([sys.executable, "examples/python/validation.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    page = Path("visits.html").read_text()
    assert rscript(Path("examples/r/validation.R")).split() == done.stdout.split()
    assert Path("visits.html").read_text() == page
    assert "Drifted: age\n" in done.stdout and "Most important: marker" in done.stdout


def test_the_listed_checksums_are_those_of_the_real_files(data):
    rows = list(csv.DictReader((EXAMPLES / "sources.csv").read_text().splitlines()))
    tables = {row["file"]: row["md5"] for row in rows if not row["file"].endswith(".gz")}
    assert len(tables) == 5
    assert tables == {
        name: hashlib.md5((data / "workflows" / name).read_bytes()).hexdigest() for name in tables
    }


@pytest.fixture
def served(tmp_path):
    """A folder on a loopback server, which is the source of a.csv."""
    (folder := tmp_path / "served").mkdir()
    with HTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        row = (
            "a.csv",
            hashlib.md5(b"1,2\r\n").hexdigest(),
            f"http://127.0.0.1:{server.server_port}/a.csv",
            "Simulated",
        )
        Path("examples/sources.csv").write_text("file,md5,url,credit\n" + ",".join(row) + "\n")
        yield folder
        server.shutdown()


@pytest.mark.parametrize("language", ["python", "r"])
def test_a_file_is_fetched_once_and_only_if_it_is_right(language, served, tmp_path, request):
    command = [sys.executable, "-c", "from public_data import *; print(public_file('a.csv'), end='')"]
    if language == "r":
        request.getfixturevalue("rscript")
        command = ["Rscript", "-e", "source('examples/r/public_data.R'); cat(public_file('a.csv'))"]
    cache = tmp_path / "cache"
    environment = os.environ | dict.fromkeys(["XDG_CACHE_HOME", "R_USER_CACHE_DIR"], str(cache))
    environment |= {"PYTHONPATH": "examples/python", "no_proxy": "127.0.0.1"}

    def run(*folder):
        return subprocess.run([*command, *folder], capture_output=True, text=True, env=environment)

    assert "Can't fetch" in run().stderr
    assert "There is no file" in run(served).stderr
    (served / "a.csv").write_bytes(b"1,")
    assert "wrong checksum" in run().stderr
    assert not [path for path in cache.rglob("*") if path.is_file()]

    (served / "a.csv").write_bytes(b"1,2\r\n")
    first = run()
    assert "Simulated" in first.stderr
    assert Path(first.stdout).is_relative_to(cache)
    (served / "a.csv").unlink()
    assert Path(run().stdout).read_bytes() == b"1,2\r\n"


def test_the_cnn_learns(some_fashion):
    done = subprocess.run(
        [sys.executable, "examples/python/fashion_cnn.py", some_fashion], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert float(re.search(r"Accuracy +([\d.]+)", done.stdout)[1]) > 0.7

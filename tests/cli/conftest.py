import shutil
from typing import NamedTuple

import pandas as pd
import pytest

import broodnet as bn
from broodnet.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(scope="package")
def originals(tmp_path_factory):
    """Simulated chicks with a ring code each, and a model of them."""
    folder = tmp_path_factory.mktemp("chicks")
    chicks = pd.concat(bn.simulate_chicks(1), ignore_index=True)
    chicks.insert(0, "ring", [f"{row:05}" for row in range(len(chicks))])
    chicks["is_b"] = chicks["breeds"].eq("b").map({True: "yes", False: "no"})
    chicks.drop(columns="breeds").to_csv(folder / "two.csv", index=False)
    chicks.drop(columns="is_b")[chicks.index % 5 > 0].to_csv(folder / "train.csv", index=False)
    chicks.drop(columns="is_b")[::5].to_csv(folder / "test.csv", index=False)
    bn.Classifier(random_state=1).fit(folder / "train.csv", "breeds").save(folder / "chicks.brood")
    return folder


@pytest.fixture
def folder(originals, tmp_path, monkeypatch):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    """Run a command in this process, among copies of those files."""

    def run(line, *more):
        capsys.readouterr()
        try:
            code = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run

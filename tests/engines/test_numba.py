"""The numba engine gives the same bits however its work is cut up, and stays inside its buffers."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from engine_cases import Case, all_digests, large_case, numba_digest, softmax
from scipy import special

from broodnet.engines import make_predictor
from broodnet.engines.numba import engine
from broodnet.network.dense import DenseNetwork
from broodnet.network.layers import BatchNormalization, Dense

DIGESTS = "from engine_cases import *; print(*all_digests())\n"
OTHER_TILE = """
import sys, broodnet.engines.numba
users = [each for name, each in sys.modules.items() if "broodnet" in name and "TILE_ROWS" in vars(each)]
for module in users:
    module.TILE_ROWS = {6: 12, 12: 6}[module.TILE_ROWS]
assert len(users) > 1
# Dense products now seem free, so no sparse one is chosen.
broodnet.engines.numba.products._CYCLES_A_PANEL = 0.0
"""
OVERRUNS = """
case = CASES["odd sizes"]
for room, rows in (None, case.block.rows + 1), (1000, case.block.rows):
    trainer = case.trainer("numba")
    trainer._work = trainer._work[:room]
    try:
        trainer.train(case.block._replace(rows=rows), case.rates, 0)
    except IndexError:
        print("caught")
"""


def start(code, cache, **environment):
    env = {**os.environ, "BROODNET_CACHE": str(cache), **environment}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parent, env=env, **pipes)


def finish(process):
    try:
        output, notes = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0, notes
    return output.split(), notes


@pytest.fixture(scope="module")
def digests():
    return all_digests()


@pytest.mark.parametrize(
    "case",
    [
        large_case(),
        large_case(batch=230),
        Case((30,), [Dense(130, "relu"), Dense(200, "relu"), softmax()], rows=2111, batch=700),
        Case((301,), [BatchNormalization(), Dense(130, "relu"), softmax(35)], rows=999, batch=33),
        Case((301,), [Dense(130, "relu"), softmax(35)], rows=3999, batch=33),
    ],
    ids=[
        "encoded",
        "encoded, shared by examples",
        "short last batch",
        "wide",
        "inputs gathered by each thread",
    ],
)
def test_threads_change_no_bit(case, monkeypatch):
    teams, new_board = [], engine.new_board
    monkeypatch.setattr(engine, "new_board", lambda team: teams.append(team) or new_board(team))
    assert len({numba_digest(case, threads) for threads in (1, 2, 3, 2, 3)}) == 1
    assert set(teams) == {2, 3}


def test_a_prediction_does_not_depend_on_its_batch_or_thread():
    case = large_case()
    predict, x = make_predictor("numba", case.network, case.weights), case.block.x
    whole = predict(x)
    with ThreadPoolExecutor(3) as pool:
        for size in 1, 15, 17, 64, 100:
            pieces = pool.map(predict, np.split(x, range(size, len(x), size)))
            assert np.array_equal(np.concatenate(list(pieces)), whole)
    assert np.array_equal(predict(x[::-1].copy()), whole[::-1])


@pytest.mark.parametrize(("zeros", "skipped"), [(0.7, True), (0.05, False)])
def test_products_skip_zeros_where_there_are_many(zeros, skipped):
    case = Case((128,), [softmax(128)], rows=300)
    x = case.block.x * (np.random.default_rng(0).random(case.block.x.shape) > zeros)
    # Only a product that leaves the zeros out can pass this weight.
    x[:, 5], case.weights[0][5] = 0, np.nan
    outputs = make_predictor("numba", case.network, case.weights)(x[:256])
    assert np.isfinite(outputs).all() == skipped


def test_bounds_checks_pass_and_other_products_give_the_same_bits_with_no_cache(digests, tmp_path):
    # Not even the superuser can make a folder inside a file.
    (tmp_path / "file").touch()
    checked = start(DIGESTS + OVERRUNS, tmp_path / "cache", NUMBA_BOUNDSCHECK="1")
    uncached = start(OTHER_TILE + DIGESTS, tmp_path / "file" / "cache")
    (checked_output, _), (output, notes) = finish(checked), finish(uncached)
    assert checked_output == [*digests, "caught", "caught"]
    assert output == digests
    assert "set BROODNET_CACHE" in notes


def test_two_first_runs_at_once_leave_a_cache_that_any_copy_of_the_core_uses(digests, tmp_path):
    runs = [finish(process) for process in [start(DIGESTS, tmp_path) for _ in range(2)]]
    assert [output for output, _ in runs] == [digests, digests]
    assert any("compiling" in notes for _, notes in runs)
    copy = shutil.copytree(
        Path(engine.__file__).parents[2], tmp_path / "copy/broodnet", copy_function=shutil.copy
    )
    code = f"{DIGESTS}import broodnet; assert broodnet.__path__ == [{str(copy)!r}]"
    assert finish(start(code, tmp_path, PYTHONPATH=str(copy.parent))) == (digests, "")


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("gelu", lambda z: z * special.ndtr(z)),
        ("sigmoid", special.expit),
        ("tanh", np.tanh),
        ("elu", lambda z: np.where(z > 0, z, np.expm1(np.minimum(z, 0)))),
    ],
)
def test_activations_are_right_from_tiny_to_huge(name, oracle):
    sizes = np.concatenate([np.linspace(0, 12, 4001), np.logspace(-30, 30, 601)]).astype(np.float32)
    z = np.concatenate([sizes, -sizes])[:, None]
    network = DenseNetwork((1,), [Dense(1, name, use_bias=False), Dense(1, use_bias=False)])
    values = make_predictor("numba", network, [np.ones((1, 1), np.float32)] * 2)(z)
    np.testing.assert_allclose(values, oracle(z.astype(float)), rtol=3e-7, atol=3e-7)

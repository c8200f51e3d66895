"""The three chick examples print the same numbers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def results(printed):
    return printed[printed.index("Confusion Matrix and Statistics") :].split()


def python_example(*arguments):
    command = [sys.executable, EXAMPLES / "python/chicks.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("engine", ["numba", "tensorflow"])
def test_on_the_real_files(engine, data, rscript, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = [data / "workflows", f"--engine={engine}"]
    printed = python_example(*arguments)
    assert float(re.search(r"Accuracy : ([\d.]+)", printed)[1]) >= 0.9
    for script in ["chicks.R", "chicks_keras.R"]:
        assert results(rscript(EXAMPLES / "r" / script, *arguments)) == results(printed)


def test_on_simulated_chicks_with_tensorflow_attached_after_us(rscript, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = (EXAMPLES / "r/chicks_keras.R").read_text()
    # That package's set_random_seed would import TensorFlow, and seed R in its own way.
    script = script.replace("set_random_seed", "broodnet::set_random_seed")
    script = script.replace("library(caret)", "library(tensorflow)\nlibrary(caret)")
    script += """
        stopifnot(
          identical(evaluate, tensorflow::evaluate),
          evaluate(model, x_train, y_train, verbose = 0)[["accuracy"]] > 0.8,
          !"tensorflow" %in% names(reticulate::import("sys")$modules)
        )
    """
    (tmp_path / "script.R").write_text(script)
    assert results(rscript(tmp_path / "script.R")) == results(python_example())

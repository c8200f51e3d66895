"""Every public name describes its parameters, and has an example that runs."""

import doctest
import inspect
import random
import re
import subprocess
import sys
from operator import attrgetter

import numpy as np
import pytest

import broodnet as bn
from broodnet import seeds
from broodnet.tables import read

# The metrics, initialisers, schedules and the losses' functions are public only in their modules.
NAMES = [
    *bn.__all__,
    *(f"losses.{name}" for name in bn.losses.__all__ if name not in bn.__all__),
    *(f"metrics.{name}" for name in bn.metrics.__all__),
    *(f"initializers.{name}" for name in bn.initializers.__all__),
    *(f"optimizers.schedules.{name}" for name in bn.optimizers.schedules.__all__),
]


def section(docstring, title):
    """The text under a numpydoc heading, up to the next one; or nothing."""
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring or "", flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True)).get(title, "")


def undescribed(parameters, docstring):
    """The parameters that lack an entry with a type and a description."""
    entries = re.findall(r"^(\S.*?) : \S.*\n +\S", section(docstring, "Parameters"), flags=re.MULTILINE)
    described = {name.lstrip("*") for entry in entries for name in entry.split(", ")}
    return [name for name in parameters if name not in described | {"self", "cls"}]


def is_ours(value):
    return inspect.isroutine(value) and (getattr(value, "__module__", None) or "").startswith("broodnet")


def methods(value):
    """The public methods that broodnet defines, inherited ones too."""
    if not inspect.isclass(value):
        return {}
    return {name: each for name, each in inspect.getmembers(value, is_ours) if not name.startswith("_")}


def parameters(value):
    """Modules have none, nor have classes that are built as `str` or `Exception` is."""
    function = value.__init__ if inspect.isclass(value) else value
    return list(inspect.signature(value).parameters) if inspect.isfunction(function) else []


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    """Examples may write files, draw figures and set seeds."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr(seeds, "_source", None)
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")
    random.setstate(python_state)
    np.random.set_state(numpy_state)


@pytest.mark.parametrize("name", NAMES)
def test_help_describes_every_parameter(name):
    value = attrgetter(name)(bn)
    assert undescribed(parameters(value), inspect.getdoc(value)) == []
    for method_name, method in methods(value).items():
        docstring = inspect.getdoc(method)
        assert docstring, method_name
        assert undescribed(inspect.signature(method).parameters, docstring) == [], method_name


@pytest.mark.parametrize("name", NAMES)
def test_help_has_examples_that_run(name, sandbox):
    value = attrgetter(name)(bn)
    # Not `getdoc`, which would accept the example of a base class.
    assert ">>> " in section(inspect.cleandoc(value.__doc__ or ""), "Examples")
    finder = doctest.DocTestFinder(recurse=False)
    runner = doctest.DocTestRunner(verbose=False)
    failures = []
    for each in [value, *methods(value).values()]:
        for example in finder.find(each, module=False):
            runner.run(example, out=failures.append)
    assert not failures, "".join(failures)


def test_help_of_the_r_helpers(rscript, tmp_path):
    # In a process of its own, since importing them starts R.
    code = f"""
import doctest, runpy
from broodnet import r
from broodnet.r import embedded
checks = runpy.run_path({__file__!r})
for name in r.__all__:
    function = getattr(r, name)
    assert checks["undescribed"](checks["parameters"](function), checks["inspect"].getdoc(function)) == []
    assert ">>> " in function.__doc__
assert doctest.testmod(embedded).failed == 0
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_example_of_read_blocks(sandbox):
    assert doctest.testmod(read) == (0, 8)

"""Each way to install gives a package that runs the chick workflow away from the checkout."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

import pytest

import broodnet

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
UV = [sys.executable, "-m", "uv"]


def run(*command, cwd, **environment):
    env = {key: value for key, value in {**os.environ, **environment}.items() if value is not None}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {file.relative_to(folder) for file in folder.rglob("*.*") if "__pycache__" not in file.parts}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the packages as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    for folder in ["python", "rpkg"]:
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True)
    for file in [*ROOT.glob("*.md"), ROOT / "pyproject.toml", ROOT / "LICENSE", ROOT / ".gitignore"]:
        shutil.copy(file, copy)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "copy", cwd=copy)
    return copy


def test_requirements_have_the_form_that_r_reads_and_versions_agree():
    for requirement in PROJECT["dependencies"]:
        assert re.fullmatch(r"[\w.-]+>=[\d.]+|(tensorflow|keras)>=[\d.]+;.*", requirement)
    assert f"\nVersion: {broodnet.__version__}\n" in (ROOT / "rpkg/DESCRIPTION").read_text()


def test_wheel_sdist_and_git(repository, tmp_path):
    run(*UV, "build", "--sdist", "--wheel", "--out-dir", tmp_path / "dist", cwd=repository)
    (wheel,), (sdist,) = tmp_path.glob("dist/*.whl"), tmp_path.glob("dist/*.tar.gz")
    # The wheel brings only the declared dependencies, and the others then replace it.
    run(*UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    shutil.copy(ROOT / "examples/python/chicks.py", tmp_path)
    for installer, source in [
        ([*UV, "pip", "install", "--python", python], wheel),
        ([*UV, "pip", "install", "--python", python], sdist),
        ([sys.executable, "-m", "pip", "--python", python, "install"], f"git+{repository.as_uri()}"),
    ]:
        run(*installer, source, cwd=tmp_path)
        assert run(python, "-c", "import broodnet; print(broodnet.__file__)", cwd=tmp_path).startswith(
            str(tmp_path / "env")
        )
        assert "Accuracy : 0." in run(python, "chicks.py", cwd=tmp_path)
        run(*UV, "pip", "uninstall", "--python", python, "broodnet", cwd=tmp_path)


def run_chicks_in_r(library, then=""):
    """With no Python chosen, so that reticulate has uv make one from py_require()."""
    shutil.copy(ROOT / "examples/r/chicks.R", library.parent)
    code = f"""
        .libPaths(c("{library}", .libPaths()))
        # The version that is here already, so that uv has no interpreter to download.
        reticulate::py_require(python_version = "{platform.python_version()}")
        source("chicks.R", print.eval = TRUE)
        config <- broodnet_config()
        stopifnot(config$managed, startsWith(config$core, "{library}"))
        {then}
    """
    (library.parent / "script.R").write_text(code)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = run(
        "Rscript", "script.R", cwd=library.parent, RETICULATE_PYTHON=None, VIRTUAL_ENV=None, PATH=path
    )
    assert "Accuracy : 0." in printed


@pytest.fixture
def library(rscript, tmp_path):
    (tmp_path / "library").mkdir()
    return tmp_path / "library"


def test_r_tarball_fetches_tensorflow_only_when_needed(repository, library, tmp_path):
    run("R", "CMD", "build", "--no-build-vignettes", repository / "rpkg", cwd=tmp_path)
    (tarball,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        assert not [member.name for member in archive if member.issym() or "__pycache__" in member.name]
    run("R", "CMD", "INSTALL", f"--library={library}", tarball, cwd=tmp_path)
    run_chicks_in_r(
        library,
        then="""
            on_demand <- grepl("^(tensorflow|keras)>", config$packages$requirement)
            stopifnot(identical(config$packages$met, !on_demand))
            on_tensorflow <- predict(model, x_test, engine = "tensorflow")
            stopifnot(all.equal(on_tensorflow, predict(model, x_test), tolerance = 1e-5))
        """,
    )


@pytest.mark.parametrize("links", ["true", "false"])
def test_r_install_git(links, repository, library, tmp_path):
    install = f"""remotes::install_git(
        "{repository.as_uri()}", subdir = "rpkg", git = "external", dependencies = FALSE, lib = "{library}"
    )"""
    # Without links, as git checks out on Windows.
    git = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.symlinks", "GIT_CONFIG_VALUE_0": links}
    run("Rscript", "-e", install, cwd=tmp_path, **git)
    if links == "true":
        run_chicks_in_r(library)
    installed = library / "broodnet/python/broodnet"
    assert (installed.parent / "pyproject.toml").read_text() == (repository / "pyproject.toml").read_text()
    assert files_in(installed) == files_in(repository / "python/broodnet")

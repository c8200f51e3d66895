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
from broodnet.r.environment import installed_versions

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
UV = [sys.executable, "-m", "uv"]
PIP_ADDS_BYTES = 170e6  # Itself, and the bytecode that uv leaves for later.
(README_LINE,) = re.findall(r"^Rscript -e '.*'", (ROOT / "README.md").read_text(), re.MULTILINE)


def run(*command, cwd, **environment):
    wanted = {**os.environ, "PYTHONPATH": None, **environment}
    env = {key: value for key, value in wanted.items() if value is not None}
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


def test_versions_agree():
    assert f"\nVersion: {broodnet.__version__}\n" in (ROOT / "rpkg/DESCRIPTION").read_text()


def test_r_asks_for_a_numba_that_has_a_wheel_for_an_intel_mac(rscript, tmp_path):
    asked = rscript('invisible(loadNamespace("broodnet")); writeLines(reticulate::py_require()$packages)')
    (tmp_path / "asked.txt").write_text("\n".join(re.findall(r"^numba.*", asked, re.MULTILINE)))
    resolve = [*UV, "pip", "compile", "asked.txt", "--no-deps", "--no-header", "--python-version=3.12"]
    resolve.append("--python-platform=x86_64-apple-darwin")
    chosen = run(*resolve, cwd=tmp_path)
    assert "numba==" in chosen and chosen == run(*resolve, "--only-binary=:all:", cwd=tmp_path)


def test_r_judges_requirements_by_their_bounds_and_markers():
    met = ["numpy>=1,<99", "numpy; python_version > '3'"]
    unmet = ["numpy>=1,<2", "no-such-package"]
    found = installed_versions([*met, *unmet, "numpy<1; python_version < '3'"])
    assert [(each["requirement"], each["met"]) for each in found] == [
        (line, line in met) for line in met + unmet
    ]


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
        if source == wheel:
            size = sum(
                file.lstat().st_size for file in (tmp_path / "env").rglob("*") if file.suffix != ".pyc"
            )
            assert size + PIP_ADDS_BYTES < 1e9
            with pytest.raises(AssertionError, match=r'-m pip install "broodnet\[tensorflow\]"'):
                run(python, "chicks.py", "--engine", "tensorflow", cwd=tmp_path)
        run(*UV, "pip", "uninstall", "--python", python, "broodnet", cwd=tmp_path)


def run_chicks_in_r(library, first="", then=""):
    """With no Python chosen, so that reticulate has uv make one from py_require()."""
    shutil.copy(ROOT / "examples/r/chicks.R", library.parent)
    code = f"""
        .libPaths(c("{library}", .libPaths()))
        # The version that is here already, so that uv has no interpreter to download.
        reticulate::py_require(python_version = "{platform.python_version()}")
        {first}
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
            on_demand <- grepl("^(tensorflow|keras|onnx)>", config$packages$requirement)
            stopifnot(identical(config$packages$met, !on_demand))
            on_tensorflow <- predict(model, x_test, engine = "tensorflow")
            stopifnot(all.equal(on_tensorflow, predict(model, x_test), tolerance = 1e-5))
        """,
    )


def test_r_joins_a_python_that_reticulate_has_started(repository, library, tmp_path):
    run("R", "CMD", "INSTALL", "--no-docs", f"--library={library}", repository / "rpkg", cwd=tmp_path)
    run_chicks_in_r(
        library,
        first="""
            options(warn = 2)
            reticulate::py_require("pandas")
            invisible(reticulate::import("numpy"))
        """,
        then="""
            # With no packages to be had, the remedy is not pip, nor a setting that is in force already.
            Sys.setenv(UV_NO_INDEX = "true", UV_OFFLINE = "true", UV_NO_CACHE = "true")
            options(warn = 0)
            said <- tryCatch(
                predict(model, x_test, engine = "tensorflow"), broodnet_setup_error = conditionMessage
            )
            stopifnot(grepl("py_require.*tensorflow>=", said), !grepl("pip|RETICULATE_PYTHON", said))
        """,
    )


def git_with(links):
    """Without links is how git checks out on Windows."""
    return {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.symlinks", "GIT_CONFIG_VALUE_0": links}


@pytest.fixture
def linkless(repository, tmp_path):
    run("git", "clone", repository, "a clone", cwd=tmp_path, **git_with("false"))
    assert (tmp_path / "a clone/rpkg/inst/python/broodnet").is_file()
    return tmp_path / "a clone"


def assert_carries_core(library, repository):
    installed = library / "broodnet/python/broodnet"
    assert (installed.parent / "pyproject.toml").read_text() == (repository / "pyproject.toml").read_text()
    assert files_in(installed) == files_in(repository / "python/broodnet")


# In its standalone mode, remotes acts as it does for a user who has no pkgbuild.
@pytest.mark.parametrize(("links", "standalone"), [("true", "false"), ("false", "false"), ("false", "true")])
def test_r_install_git(links, standalone, repository, library, tmp_path):
    install = f"""remotes::install_git(
        "{repository.as_uri()}", subdir = "rpkg", git = "external", dependencies = FALSE, lib = "{library}"
    )"""
    run("Rscript", "-e", install, cwd=tmp_path, R_REMOTES_STANDALONE=standalone, **git_with(links))
    assert_carries_core(library, repository)
    if standalone == "true":
        run_chicks_in_r(library)


@pytest.mark.parametrize(
    "command",
    [
        "R CMD INSTALL rpkg",
        README_LINE,
        f"R_REMOTES_STANDALONE=true {README_LINE}",
    ],
)
def test_r_installs_from_a_clone_without_links(command, linkless, library, repository):
    libraries = os.pathsep.join([str(library), os.environ.get("R_LIBS", "")])
    # No repository, so that nothing is upgraded.
    (library.parent / "profile.R").write_text("options(repos = character())")
    run("sh", "-c", command, cwd=linkless, R_LIBS=libraries, R_PROFILE_USER=str(library.parent / "profile.R"))
    assert_carries_core(library, repository)
    assert run("git", "status", "--porcelain", cwd=linkless, **git_with("false")) == ""


def test_pak_installs_from_a_clone_without_links(linkless, library, repository, tmp_path):
    # pak reads a repository and a list of system packages even when it needs neither.
    (tmp_path / "cran/src/contrib").mkdir(parents=True)
    install = f"""
        write.dcf(list(Package = "none", Version = "1"), gzfile("{tmp_path}/cran/src/contrib/PACKAGES.gz"))
        options(repos = c(CRAN = "{(tmp_path / "cran").as_uri()}"))
        pak::local_install("rpkg", lib = "{library}", dependencies = FALSE)
    """
    offline = dict.fromkeys(["PKG_USE_BIOCONDUCTOR", "PKG_SYSREQS", "PKG_SYSREQS_DB_UPDATE"], "false")
    run("Rscript", "-e", install, cwd=linkless, R_USER_CACHE_DIR=str(tmp_path / "cache"), **offline)
    assert_carries_core(library, repository)


def test_pkgbuild_makes_a_whole_tarball_from_a_clone_without_links(linkless, library, repository, tmp_path):
    run("Rscript", "-e", f'pkgbuild::build("rpkg", "{tmp_path}", vignettes = FALSE)', cwd=linkless)
    shutil.rmtree(linkless)
    run("R", "CMD", "INSTALL", "--no-docs", f"--library={library}", *tmp_path.glob("*.tar.gz"), cwd=tmp_path)
    assert_carries_core(library, repository)


def test_r_refuses_to_install_without_the_core(linkless, library):
    shutil.rmtree(linkless / "python")
    with pytest.raises(AssertionError, match="lacks broodnet's Python core"):
        run("R", "CMD", "INSTALL", "--no-docs", f"--library={library}", "rpkg", cwd=linkless)
    assert list(library.iterdir()) == []

"""Every fenced Python, R and shell example in the docs runs, a page's blocks in order."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import broodnet as bn

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|r|sh)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, rscript):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for name, table in zip(("train.csv", "test.csv"), bn.simulate_chicks(), strict=True):
        table.to_csv(name, index=False)
    for language in dict.fromkeys(language for language, _ in blocks(page)):
        script = tmp_path / f"page.{language}"
        script.write_text("\n".join(code for each, code in blocks(page) if each == language))
        if language == "r":
            rscript(script)
        else:
            command = [sys.executable] if language == "python" else ["bash", "-e"]
            done = subprocess.run([*command, script], capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

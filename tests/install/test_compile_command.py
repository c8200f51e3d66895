import os
import subprocess
import sys
from pathlib import Path

import broodnet


def test_compile_fills_the_cache_for_every_entry_point_or_fails(tmp_path):
    def compile_into(folder):
        command = [sys.executable, "-m", "broodnet", "compile"]
        environment = os.environ | {"BROODNET_CACHE": str(folder)}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    sources = "".join(file.read_text() for file in Path(broodnet.__file__).parent.rglob("*.py"))
    n_entry_points = sources.count("entry_point(") - sources.count("def entry_point(")
    assert compile_into(tmp_path).returncode == 0
    assert len(list(tmp_path.iterdir())) == n_entry_points
    assert compile_into(tmp_path).stderr == f"The compiled code is in {tmp_path}.\n"
    tmp_path.chmod(0o777)
    refused = compile_into(tmp_path)
    assert refused.returncode == 1 and "error: The compiled code was not kept: other users" in refused.stderr

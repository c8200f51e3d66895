"""Models as ONNX graphs. Only the modules in here import onnx, which is an extra."""

import sys
from importlib.util import find_spec

from ..aliases import PathLike
from ..errors import SetupError


def saves_as_onnx(path: PathLike) -> bool:
    return str(path).lower().endswith(".onnx")


def require_onnx() -> None:
    if find_spec("onnx") is None:
        raise SetupError(
            "This needs the package onnx, which is an extra. Install it with:\n"
            f'  {sys.executable} -m pip install "broodnet[onnx]"'
        )

"""Neural networks that predict a class or a number from a table, with the same numbers in R and Python."""

import ast
from importlib import import_module
from pathlib import Path

from .arguments import suggestion
from .names import OTHER_NETWORKS, refusal

__version__ = "0.4.0"

# The names in __init__.pyi are imported on first use, so that `import broodnet` and `broodnet --help` are
# instant. No library does it for us, since R imports this file to find out which libraries are missing.
_HOMES = {
    imported.name: line.module
    for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, ast.ImportFrom)
    for imported in line.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        advice = suggestion(name, __all__).strip() or f"`dir(broodnet)` lists what it has. {OTHER_NETWORKS}"
        raise refusal(__name__, name, advice)
    module = import_module(f".{_HOMES[name] or name}", __name__)
    value = globals()[name] = getattr(module, name) if _HOMES[name] else module
    return value


def __dir__() -> list[str]:
    return __all__

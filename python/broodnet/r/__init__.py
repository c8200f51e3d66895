"""Between R and Python. The R package enters through `api`; Python users get the names below."""

from importlib import import_module

__all__ = ["caret_confusion_matrix", "from_r", "read_rds", "to_r", "write_rds"]


def __getattr__(name: str) -> object:
    # On first use, since they start an R of their own through rpy2.
    if name not in __all__:
        raise AttributeError(f"module 'broodnet.r' has no attribute {name!r}")
    return getattr(import_module(".embedded", __name__), name)

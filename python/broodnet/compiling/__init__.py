"""Compiling with Numba. Its private hooks are used here alone, and `pyproject.toml` bounds it for them."""

from .cache import cache_folder
from .marks import entry_point, inline_kernel, kernel, require_cached
from .processor import has_feature

__all__ = ["cache_folder", "entry_point", "has_feature", "inline_kernel", "kernel", "require_cached"]

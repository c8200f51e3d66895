"""The command line. Nothing heavy is imported until the arguments have been understood."""

from .running import main

__all__ = ["main"]

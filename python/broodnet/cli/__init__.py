"""The command line. Nothing heavy is imported until the arguments have been understood."""

from .running import main, program

__all__ = ["main", "program"]

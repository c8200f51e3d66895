"""The one address of each public class."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    """Have pickles name the class as `broodnet.Name`, so that its module is free to move."""
    cls.__module__ = "broodnet"
    return cls

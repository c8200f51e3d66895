"""The one address of each public class."""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    """Have pickles name the class as `broodnet.Name`, so that its module is free to move."""
    cls.__module__ = "broodnet"
    return cls


def public_in(module: str) -> Callable[[Class], Class]:
    """The same for a class that is only `broodnet.module.Name`."""

    def place(cls: Class) -> Class:
        cls.__module__ = f"broodnet.{module}"
        return cls

    return place

"""What layers, losses, optimisers and penalties share: checked options, and a form as plain data."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeVar

from ..aliases import State
from ..arguments import one_of
from ..errors import InputTypeError
from ..names import option_remedy

Class = TypeVar("Class", bound=type)
Kind = TypeVar("Kind", bound="Setting")


def strict(cls: Class) -> Class:
    """Turn an option that `cls` lacks into an error that lists the ones it has."""
    build: Callable[..., None] = cls.__init__  # type: ignore[misc]
    known = list(inspect.signature(build).parameters)[1:]

    @functools.wraps(build)
    def checked(self: object, *values: object, **options: object) -> None:
        for name in options:
            if name not in known:
                has = ", ".join(f"`{each}`" for each in known)
                remedy = option_remedy(name, known) or (f"Its options are {has}." if has else "It has none.")
                raise InputTypeError(f"{cls.__name__} does not support `{name}`. {remedy}")
        build(self, *values, **options)

    cls.__init__ = checked  # type: ignore[misc]
    return cls


@dataclass
class Setting:
    """A dataclass whose fields have the names of Keras' options."""

    def __setattr__(self, name: str, value: object) -> None:
        if name not in self.__dataclass_fields__:
            raise InputTypeError(f"{type(self).__name__} does not support `{name}`, so it can't be set.")
        super().__setattr__(name, value)

    def options(self) -> State:
        """The options as they stand.

        Returns
        -------
        dict
            Each option's value by its name.
        """
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def to_dict(self) -> State:
        """The form that a model file holds.

        Returns
        -------
        dict
            The options, and the name of the class under "class".
        """
        options = self.options()
        nested = {name: value.to_dict() for name, value in options.items() if isinstance(value, Setting)}
        return {"class": type(self).__name__, **options, **nested}


def spelling(value: object) -> str:
    """The name that a script gave, as text or as one of broodnet's or Keras' functions; or nothing."""
    if inspect.isfunction(value) and value.__module__.startswith(("broodnet.", "keras.")):
        return value.__name__
    return value if isinstance(value, str) else ""


def rebuild(state: State, *classes: type[Kind]) -> Kind:
    """The inverse of `Setting.to_dict`, for one of `classes` and nothing else."""
    by_name = {cls.__name__: cls for cls in classes}
    options = dict(state)
    name = one_of(options.pop("class", None), "class", by_name)
    return by_name[name](**options)

"""Every error and warning that broodnet raises.

Messages put argument names in backticks, so that R and the command line can respell them.
"""

import warnings

from .public import public


@public
class BroodnetError(Exception):
    """A problem that the user can mend; the message says how."""


@public
class InputError(BroodnetError, ValueError):
    """An argument, column or row is not usable."""


class InputTypeError(InputError, TypeError):
    """An argument or cell is the wrong kind of thing altogether."""


@public
class DivergenceError(BroodnetError, ArithmeticError):
    """Training left the range of finite numbers."""


@public
class ModelFileError(BroodnetError, ValueError):
    """A model file can't be read."""


@public
class SetupError(BroodnetError, RuntimeError):
    """This process lacks something that the call needs."""


@public
class BroodnetWarning(UserWarning):
    """The result stands, but may not be what the user wanted."""


def warn(message: str) -> None:
    """Issue a BroodnetWarning that points at the user's own line."""
    import inspect

    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("broodnet.", "sklearn.")):
        level += 1
        frame = frame.f_back
    warnings.warn(message, BroodnetWarning, stacklevel=level)

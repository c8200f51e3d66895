"""Every error and warning that broodnet raises.

Messages put argument names in backticks, so that R and the command line can respell them.
"""

import warnings

from .public import public


@public
class BroodnetError(Exception):
    """A problem that the user can mend; the message says how.

    Every error of broodnet's own is one of these.

    Examples
    --------
    >>> import broodnet as bn
    >>> try:
    ...     bn.Dense(0)
    ... except bn.BroodnetError as error:
    ...     print(type(error).__name__)
    InputError
    """


@public
class InputError(BroodnetError, ValueError):
    """An argument, column or row is not usable.

    It is also a `ValueError`.

    Examples
    --------
    >>> import broodnet as bn
    >>> try:
    ...     bn.Dense(0)
    ... except bn.InputError as error:
    ...     print(error)
    `units` must be a whole number of at least 1, not 0.
    """


class InputTypeError(InputError, TypeError):
    """An argument or cell is the wrong kind of thing altogether."""


@public
class DivergenceError(BroodnetError, ArithmeticError):
    """Training left the range of finite numbers.

    It is also an `ArithmeticError`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.SGD(1e9), "sparse_categorical_crossentropy")
    >>> try:
    ...     model.fit([[1], [1], [1]], [0, 1, 1], epochs=5, verbose=0, seed=0)
    ... except bn.DivergenceError as error:
    ...     print(str(error).split(":")[0])
    Training diverged in epoch 2
    """


@public
class ModelFileError(BroodnetError, ValueError):
    """A model file can't be read.

    It is also a `ValueError`.

    Examples
    --------
    >>> import broodnet as bn
    >>> try:
    ...     bn.load("absent.brood")
    ... except bn.ModelFileError as error:
    ...     print(error)
    Can't read the model file absent.brood: No such file or directory.
    """


@public
class SetupError(BroodnetError, RuntimeError):
    """This process lacks something that the call needs.

    That may be TensorFlow, say, or R. It is also a `RuntimeError`.

    Examples
    --------
    >>> import broodnet as bn
    >>> issubclass(bn.SetupError, bn.BroodnetError), issubclass(bn.SetupError, RuntimeError)
    (True, True)
    """


@public
class BroodnetWarning(UserWarning):
    """The result stands, but may not be what the user wanted.

    Examples
    --------
    >>> import broodnet as bn
    >>> import warnings
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always", bn.BroodnetWarning)
    ...     scaler = bn.RangeScaler().fit([[1, 5], [2, 5]])
    >>> print(caught[0].message)
    No variation in column 2 of `x`: left unscaled.
    """


def warn(message: str) -> None:
    """Issue a BroodnetWarning that points at the user's own line."""
    import inspect

    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("broodnet.", "sklearn.")):
        level += 1
        frame = frame.f_back
    warnings.warn(message, BroodnetWarning, stacklevel=level)

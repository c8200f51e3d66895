"""L1 and L2 penalties on weights."""

from dataclasses import dataclass

from ..arguments import number, one_of
from ..public import public
from .settings import Setting, rebuild, strict


@public
@strict
@dataclass
class L1L2(Setting):
    """Adds `l1 * sum(abs(w)) + l2 * sum(w ** 2)` to the loss.

    `l1_l2` is another name for it.

    Parameters
    ----------
    l1 : float, default=0.0
        The factor on the sum of absolute weights.
    l2 : float, default=0.0
        The factor on the sum of squared weights.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.Dense(8, kernel_regularizer=bn.L1L2(l1=0.01, l2=0.1)).kernel_regularizer
    L1L2(l1=0.01, l2=0.1)
    """

    l1: float = 0.0
    l2: float = 0.0

    def __post_init__(self) -> None:
        self.l1 = number(self.l1, "l1")
        self.l2 = number(self.l2, "l2")


l1_l2 = L1L2


def l1(l1: float = 0.01) -> L1L2:
    """A penalty on the sum of absolute weights.

    `L1` is another name for it.

    Parameters
    ----------
    l1 : float, default=0.01
        The factor on the sum of absolute weights.

    Returns
    -------
    L1L2
        The penalty, for a layer's `kernel_regularizer` or `bias_regularizer`.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.l1(0.001)
    L1L2(l1=0.001, l2=0.0)
    """
    return L1L2(l1=l1)


def l2(l2: float = 0.01) -> L1L2:
    """A penalty on the sum of squared weights.

    `L2` is another name for it.

    Parameters
    ----------
    l2 : float, default=0.01
        The factor on the sum of squared weights.

    Returns
    -------
    L1L2
        The penalty, for a layer's `kernel_regularizer` or `bias_regularizer`.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.l2(0.001)
    L1L2(l1=0.0, l2=0.001)
    """
    return L1L2(l2=l2)


L1 = l1
L2 = l2


def as_regularizer(value: object, name: str) -> L1L2 | None:
    if value is None or isinstance(value, L1L2):
        return value
    if isinstance(value, dict):
        return rebuild(value, L1L2)
    return l1() if one_of(value, name, ["l1", "l2"]) == "l1" else l2()

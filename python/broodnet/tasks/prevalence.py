"""The classes' shares in another population, from the user's word."""

from collections.abc import Mapping

import numpy as np

from ..aliases import Label
from ..arguments import number
from ..errors import InputError
from ..messages import listed
from .classes import Classes

_ROUNDING = 0.011  # Three shares of 0.33 are meant to be all.


def target_shares(
    given: float | Mapping[Label, float], classes: Classes, positive: int | None, masses: np.ndarray
) -> np.ndarray:
    """Classes that are not named share the rest, as their `masses` in training do."""
    if isinstance(given, Mapping):
        named = {classes.code_of(label, "prevalence"): share for label, share in given.items()}
    elif positive is None:
        raise InputError(f"With {len(classes)} classes, `prevalence` must give their shares by name.")
    else:
        named = {positive: given}
    shares = np.zeros(len(classes))
    for code, share in named.items():
        shares[code] = number(share, "prevalence")
        if not 0 < shares[code] < 1:
            raise InputError(f"`prevalence` must be above 0 and below 1, such as 0.02 for 2%, not {share:g}.")
        if not masses[code]:
            raise InputError(
                f"`prevalence` names {listed(classes.labels[[code]])}, which no training row had."
            )
    others = masses * (shares == 0)
    rest = 1 - shares.sum()
    if others.any() and rest > 0:
        return shares + rest * others / others.sum()
    if others.any() or abs(rest) > _ROUNDING:
        wanted = "less than 1, to leave some for the other classes" if others.any() else "1"
        raise InputError(
            f"The shares in `prevalence` add up to {shares.sum():g}. They must add up to {wanted}."
        )
    return shares / shares.sum()

"""The default model: small networks trained on folds, then blended and calibrated out of fold."""

from .brood import Brood
from .effort import Effort
from .fitting import fit_brood

__all__ = ["Brood", "Effort", "fit_brood"]

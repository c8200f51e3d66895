"""R's labels as Python's. They cross as codes from 1, with 0 for NA, and a list of levels."""

from typing import Any

import numpy as np


def factor(codes: np.ndarray, levels: list[str]) -> Any:
    import pandas as pd

    return pd.Categorical.from_codes(codes - 1, pd.Index(levels, dtype=object))


def strings(codes: np.ndarray, levels: list[str]) -> np.ndarray:
    return np.array([None, *levels], dtype=object)[codes]

"""Running a prediction over many rows."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .loop import SCORING_BATCH, block_rows

# A piece takes less work and memory than a training block, since several run at once.
_WORK_DIVISOR = 4
_MEMORY_DIVISOR = 8


def in_pieces(
    predict: Callable[[np.ndarray], np.ndarray], x: np.ndarray, size: int, threads: int
) -> np.ndarray:
    """`predict(x)` in bounded extra memory, on several threads. `size` is the number of weights."""
    length = block_rows(_WORK_DIVISOR * size, _MEMORY_DIVISOR * x.shape[1], SCORING_BATCH)
    first = predict(x[:length])
    if len(x) <= length:
        return first
    outputs = np.empty((len(x), first.shape[1]), first.dtype)
    outputs[:length] = first

    def fill(start: int) -> None:
        outputs[start : start + length] = predict(x[start : start + length])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, range(length, len(x), length)))
    return outputs

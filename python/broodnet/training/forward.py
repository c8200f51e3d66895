"""Running a prediction over many rows."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ..arguments import whole_number
from .loop import block_rows


def thread_count(n_jobs: Any = None) -> int:
    """None is every core that this process may use. Negative numbers count as in scikit-learn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if n_jobs is None:
        # joblib and cluster schedulers cap their workers' threads through this variable.
        cap = os.environ.get("OMP_NUM_THREADS", "")
        return min(cores, int(cap)) if cap.isdecimal() and int(cap) else cores
    if (count := whole_number(n_jobs, "n_jobs", -1024, 1024)) < 0:
        return max(1, cores + 1 + count)
    return whole_number(count, "n_jobs")


def in_pieces(
    predict: Callable[[np.ndarray], np.ndarray], x: np.ndarray, size: int, threads: int
) -> np.ndarray:
    """`predict(x)` in bounded extra memory, on several threads. `size` is the number of weights."""
    length = block_rows(4 * size, 8 * x.shape[1], 64)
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

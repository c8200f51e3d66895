"""How many threads to use."""

import os

from .arguments import whole_number

_MOST_THREADS = 1024


def thread_count(n_jobs: int | None = None) -> int:
    """None is every core that this process may use. Negative numbers count as in scikit-learn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if n_jobs is None:
        # joblib and cluster schedulers cap their workers' threads through this variable.
        cap = os.environ.get("OMP_NUM_THREADS", "")
        return min(cores, int(cap)) if cap.isdecimal() and int(cap) else cores
    count = whole_number(n_jobs, "n_jobs", -_MOST_THREADS, _MOST_THREADS)
    if count < 0:
        return max(1, cores + 1 + count)
    return whole_number(count, "n_jobs")

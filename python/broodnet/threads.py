"""How many threads to use, and a pool of them."""

import os
from typing import TYPE_CHECKING

from .arguments import whole_number

if TYPE_CHECKING:
    from joblib import Parallel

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


def job_pool(threads: int) -> "Parallel":
    """Threads, or whatever backend the user gave joblib. Results come in order, as soon as it has them."""
    from joblib.parallel import Parallel, get_active_backend

    backend, _ = get_active_backend(prefer="threads")
    # The backend "multiprocessing" hands its results over only at the end.
    return_as = "generator" if backend.supports_return_generator else "list"
    return Parallel(threads, prefer="threads", return_as=return_as, batch_size=1)

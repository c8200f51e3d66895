"""What the benchmarks share: a stopwatch, and one way to print a comparison."""

import gc
import statistics
import subprocess
import time
from pathlib import Path


def timed(work):
    """The seconds that `work()` took, and its result."""
    gc.collect()
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_seconds(work, runs=5):
    return statistics.median(timed(work)[0] for _ in range(runs))


def memory(name, process="self"):
    """Bytes, from Linux: "VmRSS" now, or "VmHWM" at the peak."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(name)), 0)


def process(*command, **options):
    """Run a new process to its end."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done


def show(what, figure, met=None, goal=""):
    verdict = "" if met is None else f"  [{goal}: {'met' if met else 'MISSED'}]"
    print(f"  {what:<44}{figure}{verdict}", flush=True)


def show_ratio(what, ours, theirs, least=None):
    """How many times faster we are, from two durations in seconds."""
    ratio = theirs / ours
    figure = f"{ratio:7.1f} times  ({ours:.3g} s against {theirs:.3g} s)"
    show(what, figure, None if least is None else ratio >= least, f"at least {least}")
    return ratio

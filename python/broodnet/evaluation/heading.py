"""The first lines of any printed evaluation."""

from .effective import Sampling


def heading(n_rows: int, rows: str, sampling: Sampling, scope: str) -> str:
    title = f"Evaluation on {n_rows:,} {rows}{'' if sampling.weights is None else ', with weights'}"
    return f"{title}\nThese scores are for {scope}." if scope else title

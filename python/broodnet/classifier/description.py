"""What printing a fitted model says."""

import textwrap

from ..evaluation.scores import Evaluation
from ..messages import listed
from .fitted import Fitted

_MOST_COLUMNS = 40


def describe(fitted: Fitted, out_of_fold: Evaluation) -> str:
    classes, columns = out_of_fold.classes, fitted.schema.describe()
    of = f" of {fitted.target_name}" if fitted.target_name else ""
    left_out = len(fitted.folds) - len(out_of_fold.truth)
    lines = [
        f"A broodnet classifier{of}, with {len(classes):,} classes: {listed(classes, 8)}",
        f"{fitted.brood.describe()} Seed {fitted.seed}.",
        *([f"{left_out:,} training rows had no label or no weight, and were left out."] if left_out else []),
        "",
        f"Columns ({len(fitted.schema.required):,} of {len(columns):,} used)",
    ]
    # In a long list, the columns that were set aside are the news.
    shown = columns if len(columns) <= _MOST_COLUMNS else sorted(columns, key=lambda row: row[1] != "ignore")
    width = min(30, max(len(name) for name, _, _ in shown[:_MOST_COLUMNS]))
    for name, role, sentence in shown[:_MOST_COLUMNS]:
        start = f"  {name:<{width}}  {role:<8}  "
        lines.append(textwrap.fill(sentence, 80, initial_indent=start, subsequent_indent=" " * (width + 14)))
    if len(columns) > _MOST_COLUMNS:
        lines.append(f"  and {len(columns) - _MOST_COLUMNS:,} more")
    if fitted.threshold:
        lines += ["", f"Threshold {fitted.threshold.value:.3g}, for {fitted.threshold.goal}"]
    lines += ["", str(out_of_fold)]
    return "\n".join(lines)

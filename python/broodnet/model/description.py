"""What printing a fitted model says."""

import textwrap

from ..columns.schema import Schema
from ..evaluation.scores import Evaluation
from ..messages import listed
from ..tasks import Classification
from ..tasks.task import Scores
from .fitted import Model

_MOST_COLUMNS, _MOST_CLASSES = 40, 8
_LINE_WIDTH, _LONGEST_NAME, _ROLE_WIDTH = 80, 30, 8


def describe(model: Model, out_of_fold: Scores | None = None) -> str:
    """R gives `out_of_fold`, with its own names for the classes."""
    out_of_fold = out_of_fold or model.out_of_fold()
    of = f" of {model.target_name}" if model.target_name else ""
    title = f"A broodnet {model.task.kind}{of}"
    if isinstance(out_of_fold, Evaluation):
        classes = out_of_fold.classes
        title += f", with {len(classes):,} classes: {listed(classes, _MOST_CLASSES)}"
    lines = [title, f"{model.ensemble.describe()} Seed {model.seed}."]
    if len(shares := model.ensemble.kind_shares()) > 1:
        parts = ", ".join(f"{kind} {share:.0%}" for kind, share in shares.items())
        lines.append(textwrap.fill(f"Shares of the blend: {parts}.", _LINE_WIDTH))
    if n_left_out := len(model.held_out.targets) - len(model.held_out.used_rows(model.task)):
        lines.append(f"{n_left_out:,} training rows had no label or no weight, and were left out.")
    lines += ["", *_column_lines(model.schema)]
    if threshold := model.threshold:
        lines += ["", f"Threshold {threshold.value:.3g}, for {threshold.goal}"]
    if isinstance(model.task, Classification) and model.task.factors:
        lines += ["", str(model.task.factors)]
    return "\n".join([*lines, "", str(out_of_fold)])


def _column_lines(schema: Schema) -> list[str]:
    columns = schema.describe()
    lines = [f"Columns ({len(schema.required):,} of {len(columns):,} used)"]
    # In a long list, the columns that were set aside are the news.
    shown = columns if len(columns) <= _MOST_COLUMNS else sorted(columns, key=lambda row: row[1] != "ignore")
    shown = shown[:_MOST_COLUMNS]
    width = min(_LONGEST_NAME, max(len(name) for name, _, _ in shown))
    indent = " " * (width + _ROLE_WIDTH + 6)
    for name, role, sentence in shown:
        start = f"  {name:<{width}}  {role:<{_ROLE_WIDTH}}  "
        lines.append(textwrap.fill(sentence, _LINE_WIDTH, initial_indent=start, subsequent_indent=indent))
    if len(columns) > _MOST_COLUMNS:
        lines.append(f"  and {len(columns) - _MOST_COLUMNS:,} more")
    return lines

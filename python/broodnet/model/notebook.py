"""What a notebook shows of a fitted model."""

from ..evaluation.tabular import figure, html_table
from .fitted import Model

_MOST_COLUMNS = 40


def model_in_html(model: Model) -> str:
    of = f" of {model.target_name}" if model.target_name else ""
    lines = [f"A broodnet {model.task.kind}{of}", f"{model.ensemble.describe()} Seed {model.seed}."]
    header = ["Column", "Role", "Treatment"]
    rows = [list(column) for column in model.schema.describe()]
    if model.importance:
        header.append("Share of importance")
        ranked = sorted(zip(rows, model.importance.shares, strict=True), key=lambda pair: -pair[1])
        rows = [[*row, figure(share)] for row, share in ranked]
    if len(rows) > _MOST_COLUMNS:
        lines.append(f"The first {_MOST_COLUMNS} of {len(rows):,} columns")
    columns = html_table("\n".join(lines), [header, *rows[:_MOST_COLUMNS]], is_prose=True)
    return columns + model.out_of_fold()._repr_html_()

"""The subgroups that an evaluation is broken down by."""

from collections.abc import Sequence

import numpy as np

from ..aliases import Vector
from ..data.cells import as_objects_coded
from ..data.labels import Labels, as_label, declared_order, find_classes, label_cells, label_text, levels_of
from ..errors import InputError
from ..tasks.task import Outcomes, Scores, Task

_MOST_SUBGROUPS = 100
_MISSING = "(missing)"


def subgroups_of(parts: Sequence[Vector], n_rows: int) -> dict[str, np.ndarray]:
    """Each subgroup's name and a mask of its rows, from the runs of a value for each row."""
    cells = [label_cells(part, "by") for part in parts]
    if sum(map(len, cells)) != n_rows:
        raise InputError(f"`by` needs one value for each of the {n_rows:,} rows.")
    coded = as_objects_coded(cells[0])
    if len(cells) > 1:
        runs = map(as_objects_coded, cells)
        coded = as_objects_coded(np.concatenate([x.by_row(np.array(x.values, object), np.nan) for x in runs]))
    values = [as_label(level.usual) for level in find_classes(Labels(coded, None, None))]
    if len(values) > _MOST_SUBGROUPS:
        raise InputError(
            f"`by` has {len(values):,} different values, and at most {_MOST_SUBGROUPS} make subgroups. "
            "Cut a number into bands first."
        )
    levels = levels_of(values)
    codes = coded.by_row(np.array(levels.find(coded.values), np.intp), -1)
    order = dict.fromkeys([*levels.find(declared_order(parts[0]).labels), *range(len(values))])
    subgroups = {label_text(values[code]): codes == code for code in order if code >= 0}
    return subgroups | {_MISSING: codes < 0}


def add_subgroups(task: Task, scores: Scores, subgroups: dict[str, np.ndarray], rows: np.ndarray) -> Scores:
    """The `scores` cover these `rows` of the masks. A subgroup without any is left out."""
    outcomes = Outcomes(scores.truth, *scores.sampling)
    chosen = {name: np.flatnonzero(mask[rows]) for name, mask in subgroups.items()}
    scores.subgroups = {
        name: task.evaluate(outcomes.take(own), scores.predictions[own], scores.rows, scores.scope)
        for name, own in chosen.items()
        if len(own)
    }
    return scores

"""Which of two classes is the one to find."""

from collections.abc import Sequence

from ..aliases import Label
from ..data.labels import label_text

_NO = {"0", "-1", "false", "f", "no", "n"}
_YES = {"1", "true", "t", "yes", "y"}


def usual_positive(labels: Sequence[Label], masses: Sequence[float]) -> int:
    """The place of 1, true or yes beside its opposite. Else that of the rarer, and of equals the second."""
    words = [label_text(label).strip().lower().removesuffix(".0") for label in labels]
    for place in (0, 1):
        if words[place] in _YES and words[1 - place] in _NO:
            return place
    return int(masses[1] <= masses[0])

"""Keras' metrics that count positive and negative cases on each side of thresholds."""

from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from ...arguments import flag, number, one_of, whole_number
from ...errors import InputError
from ...public import public_in
from ..settings import Setting, strict
from .naming import check_name

_MOST_THRESHOLDS = 1_000_000


@public_in("metrics")
@strict
@dataclass
class AUC(Setting):
    """The area under the ROC or the precision-recall curve, from evenly spaced thresholds as in Keras.

    Each output unit of each row counts as one case. Sample weights play no part. Without a positive case it
    is 0, as is the ROC curve's without a negative one.

    Parameters
    ----------
    num_thresholds : int, default=200
        More come closer to the exact area.
    curve : {"ROC", "PR"}, default="ROC"
        Which curve.
    name : str, default="auc"
        Its name in a history, and for a callback's `monitor`.
    from_logits : bool, default=False
        Whether the network ends without an activation.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, activation="sigmoid", kernel_initializer="ones")])
    >>> model.compile("adam", "binary_crossentropy", metrics=[bn.metrics.AUC()])
    >>> model.evaluate([[-2], [-1], [1], [2], [3], [4]], [0, 1, 0, 1, 1, 1], verbose=0)[1]
    0.875
    """

    num_thresholds: int = 200
    curve: str = "ROC"
    _: KW_ONLY
    name: str = "auc"
    from_logits: bool = False

    def __post_init__(self) -> None:
        self.num_thresholds = whole_number(self.num_thresholds, "num_thresholds", 2, _MOST_THRESHOLDS)
        self.curve = one_of(str(self.curve).upper(), "curve", ("ROC", "PR"))
        self.from_logits = flag(self.from_logits, "from_logits")
        self.name = "auc" if self.name is None else self.name
        check_name(self.name)

    def _check_output(self, units: int, activation: str) -> None:
        if self.from_logits != (activation == "linear"):
            gives, wanted = ("logits", "true") if activation == "linear" else ("probabilities", "false")
            raise InputError(
                f"The network gives {gives}, so build the metric AUC with `from_logits` {wanted}."
            )


@dataclass
class RateMetric(Setting):
    thresholds: float | None = None
    _: KW_ONLY
    class_id: int | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if self.thresholds is not None:
            self.thresholds = number(self.thresholds, "thresholds", below=1)
        if self.class_id is not None:
            self.class_id = whole_number(self.class_id, "class_id", 0)
        self.name = type(self).name if self.name is None else self.name
        check_name(self.name)

    def _check_output(self, units: int, activation: str) -> None:
        if self.class_id is not None:
            whole_number(self.class_id, "class_id", 0, units - 1)
        if activation == "linear" and self.thresholds is None:
            raise InputError(
                f"The network gives logits, so build the metric {type(self).__name__} with `thresholds` 0, "
                "which is a probability of 0.5."
            )


@public_in("metrics")
@strict
@dataclass
class Precision(RateMetric):
    """The share of the cases that are called positive which are so.

    Each output unit of each row counts as one case, unless `class_id` picks a unit. Sample weights play no
    part. With nothing to divide by, it is 0.

    Parameters
    ----------
    thresholds : float, default=None
        One number: an output above it is called positive. None is 0.5. For logits, give 0.
    class_id : int, default=None
        The only output unit to count, from 0.
    name : str, default="precision"
        Its name in a history, and for a callback's `monitor`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, activation="sigmoid", kernel_initializer="ones")])
    >>> model.compile("adam", "binary_crossentropy", metrics=[bn.metrics.Precision()])
    >>> model.evaluate([[-2], [-1], [1], [2], [3], [4]], [0, 1, 0, 1, 1, 1], verbose=0)[1]
    0.75
    """

    _: KW_ONLY
    name: str = "precision"


@public_in("metrics")
@strict
@dataclass
class Recall(RateMetric):
    """The share of the positive cases that are called so.

    Each output unit of each row counts as one case, unless `class_id` picks a unit. Sample weights play no
    part. With nothing to divide by, it is 0.

    Parameters
    ----------
    thresholds : float, default=None
        One number: an output above it is called positive. None is 0.5. For logits, give 0.
    class_id : int, default=None
        The only output unit to count, from 0.
    name : str, default="recall"
        Its name in a history, and for a callback's `monitor`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, activation="sigmoid", kernel_initializer="ones")])
    >>> model.compile("adam", "binary_crossentropy", metrics=[bn.metrics.Recall()])
    >>> model.evaluate([[-2], [-1], [1], [2], [3], [4]], [0, 1, 0, 1, 1, 1], verbose=0)[1]
    0.75
    """

    _: KW_ONLY
    name: str = "recall"


ConfusionMetric: TypeAlias = AUC | RateMetric

"""Pictures, drawn with matplotlib.

Each function returns the figure. Given `ax`, it draws there and leaves pyplot alone. The functions read
plain attributes of what they are given, so the objects that they draw may call them.
"""

from .amounts import plot_predictions, plot_residuals
from .classes import plot_class_counts, plot_confusion_matrix, plot_images
from .contributions import plot_contributions
from .curves import plot_calibration, plot_decision_curve, plot_precision_recall, plot_roc
from .explanations import plot_drift, plot_importance, plot_partial_dependence
from .history import plot_history

__all__ = [
    "plot_calibration",
    "plot_class_counts",
    "plot_confusion_matrix",
    "plot_contributions",
    "plot_decision_curve",
    "plot_drift",
    "plot_history",
    "plot_images",
    "plot_importance",
    "plot_partial_dependence",
    "plot_precision_recall",
    "plot_predictions",
    "plot_residuals",
    "plot_roc",
]

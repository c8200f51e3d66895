"""Neural-network classification on tables, with the same numbers in R and Python."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names are imported on first use, so that `import broodnet` and `broodnet --help` are instant.
_EXPORTS = {
    "errors": [
        "BroodnetError",
        "BroodnetWarning",
        "DivergenceError",
        "InputError",
        "ModelFileError",
        "SetupError",
    ],
    "evaluation.confusion": ["ConfusionMatrix", "confusion_matrix"],
    "preprocessing.one_hot": ["to_categorical"],
    "preprocessing.scaler": ["RangeScaler"],
    "preprocessing.train_test": ["split_data"],
    "classifier": ["Classifier"],
    "datasets": ["simulate_chicks"],
    "evaluation.class_report": ["classification_report"],
    "evaluation.scores": ["Evaluation"],
    "plots": [
        "plot_calibration",
        "plot_class_counts",
        "plot_confusion_matrix",
        "plot_history",
        "plot_images",
        "plot_importance",
        "plot_partial_dependence",
        "plot_precision_recall",
        "plot_roc",
    ],
    "modelfile": ["load", "load_model"],
    "network.layers": ["Activation", "BatchNormalization", "Dense", "Dropout", "Flatten", "Input"],
    "network.losses": ["BinaryCrossentropy", "CategoricalCrossentropy", "SparseCategoricalCrossentropy"],
    "network.optimizers": ["SGD", "Adam", "AdamW", "RMSprop"],
    "network.regularizers": ["L1", "L2", "L1L2", "l1", "l1_l2", "l2"],
    "sequential": ["Sequential", "clear_session", "from_keras"],
    "training.callbacks": [
        "Callback",
        "EarlyStopping",
        "LambdaCallback",
        "ModelCheckpoint",
        "ReduceLROnPlateau",
    ],
    "training.history": ["History"],
    "explain": ["partial_dependence", "permutation_importance"],
    "report.page": ["write_report"],
    "seeds": ["set_random_seed"],
    "tables.read": ["read_table"],
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names}
_KERAS_MODULES = ("backend", "callbacks", "layers", "losses", "models", "optimizers", "regularizers", "utils")
__all__ = sorted([*_HOME, *_KERAS_MODULES])


def __getattr__(name: str) -> Any:
    if name in _KERAS_MODULES:
        return import_module(f".{name}", __name__)
    if name not in _HOME:
        raise AttributeError(f"module 'broodnet' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOME[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__

"""All that the R package may call, by the name that it uses. Standard library only.

A method takes its object as `self`. Modules are imported on first use, so that R starts soon.
"""

from collections.abc import Callable
from pkgutil import resolve_name

# Public names, which R's functions pass their arguments on to.
_PUBLIC = """
    Activation BatchNormalization Dense Dropout Flatten Input LeakyReLU Normalization ReLU l1 l1_l2 l2
    Huber MeanAbsoluteError MeanSquaredError
    metrics.MeanAbsoluteError metrics.MeanSquaredError metrics.RootMeanSquaredError
    metrics.AUC metrics.Precision metrics.Recall
    initializers.GlorotNormal initializers.GlorotUniform initializers.HeNormal initializers.HeUniform
    initializers.LecunNormal initializers.LecunUniform initializers.RandomNormal initializers.RandomUniform
    initializers.TruncatedNormal initializers.Constant initializers.Ones initializers.Zeros
    Adagrad Adam AdamW Nadam RMSprop SGD
    optimizers.schedules.CosineDecay optimizers.schedules.ExponentialDecay
    EarlyStopping LambdaCallback ModelCheckpoint ReduceLROnPlateau
    Sequential Sequential.add Sequential.compile Sequential.count_params Sequential.evaluate
    Sequential.get_weights Sequential.predict Sequential.predict_classes Sequential.save
    Sequential.set_weights Sequential.summary Sequential.to_keras
    clear_session from_keras normalize set_random_seed
"""
# In this package, by module: the functions that answer with data that R can hold.
_ADAPTERS = {
    "bridge": "call",
    "environment": "installed_versions",
    "hosting": "prepare_exit",
    "values": "categorical column labels measures moments named_matrix path sparse strings table",
    "frames": "column_units find_columns open_files read_table subject_columns",
    "preprocessing": "fit_scaler scale simulate_chicks simulate_visits split_rows to_categorical",
    "evaluation": "confusion_of_labels confusion_of_table confusion_text report_of_labels",
    "sequential": "adapted fit_network layer_weights network_facts other_name standardized stop_training",
    "models": "load revive save_model to_bytes",
    "table_model": """
        description details evaluate facts fit model_to_keras network_inputs predict residuals row_pairs sized
        with_prevalence with_threshold write_report
    """,
    "explanations": "contribution_marks contributions drift partial_dependence permutation_importance",
}
FUNCTIONS = {name: f"broodnet:{name}" for name in _PUBLIC.split()} | {
    name: f"broodnet.r.{module}:{name}" for module, names in _ADAPTERS.items() for name in names.split()
}


def find(name: str) -> Callable[..., object]:
    return resolve_name(FUNCTIONS[name])

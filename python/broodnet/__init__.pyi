# The public names. Editors and type checkers read this file, and so does __init__.py.

from . import (
    backend as backend,
    callbacks as callbacks,
    initializers as initializers,
    layers as layers,
    losses as losses,
    metrics as metrics,
    models as models,
    optimizers as optimizers,
    regularizers as regularizers,
    utils as utils,
)
from .datasets import simulate_chicks as simulate_chicks, simulate_visits as simulate_visits
from .errors import (
    BroodnetError as BroodnetError,
    BroodnetWarning as BroodnetWarning,
    DivergenceError as DivergenceError,
    InputError as InputError,
    ModelFileError as ModelFileError,
    SetupError as SetupError,
)
from .estimators import Classifier as Classifier, Regressor as Regressor
from .evaluation.class_report import (
    ClassificationReport as ClassificationReport,
    classification_report as classification_report,
)
from .evaluation.confusion import ConfusionMatrix as ConfusionMatrix, confusion_matrix as confusion_matrix
from .evaluation.regression import RegressionEvaluation as RegressionEvaluation
from .evaluation.scores import Evaluation as Evaluation
from .explain.dependence import partial_dependence as partial_dependence
from .explain.importance import permutation_importance as permutation_importance
from .keras_api.callbacks import (
    EarlyStopping as EarlyStopping,
    LambdaCallback as LambdaCallback,
    ModelCheckpoint as ModelCheckpoint,
    ReduceLROnPlateau as ReduceLROnPlateau,
)
from .keras_api.functional import Model as Model
from .keras_api.norms import normalize as normalize
from .keras_api.one_hot import to_categorical as to_categorical
from .keras_api.scaler import RangeScaler as RangeScaler
from .keras_api.sequential import (
    Sequential as Sequential,
    clear_session as clear_session,
    from_keras as from_keras,
)
from .keras_api.train_test import split_data as split_data
from .network.layers import (
    Activation as Activation,
    BatchNormalization as BatchNormalization,
    Dense as Dense,
    Dropout as Dropout,
    Flatten as Flatten,
    Input as Input,
)
from .network.losses import (
    BinaryCrossentropy as BinaryCrossentropy,
    CategoricalCrossentropy as CategoricalCrossentropy,
    Huber as Huber,
    MeanAbsoluteError as MeanAbsoluteError,
    MeanSquaredError as MeanSquaredError,
    SparseCategoricalCrossentropy as SparseCategoricalCrossentropy,
)
from .network.normalization import Normalization as Normalization
from .network.optimizers import (
    SGD as SGD,
    Adagrad as Adagrad,
    Adam as Adam,
    AdamW as AdamW,
    Nadam as Nadam,
    RMSprop as RMSprop,
)
from .network.rectifiers import LeakyReLU as LeakyReLU, ReLU as ReLU
from .network.regularizers import L1 as L1, L1L2 as L1L2, L2 as L2, l1 as l1, l1_l2 as l1_l2, l2 as l2
from .opening import load as load, load_model as load_model
from .plots import (
    plot_calibration as plot_calibration,
    plot_class_counts as plot_class_counts,
    plot_confusion_matrix as plot_confusion_matrix,
    plot_contributions as plot_contributions,
    plot_decision_curve as plot_decision_curve,
    plot_drift as plot_drift,
    plot_history as plot_history,
    plot_images as plot_images,
    plot_importance as plot_importance,
    plot_partial_dependence as plot_partial_dependence,
    plot_precision_recall as plot_precision_recall,
    plot_predictions as plot_predictions,
    plot_residuals as plot_residuals,
    plot_roc as plot_roc,
)
from .report.page import write_report as write_report
from .seeds import set_random_seed as set_random_seed
from .tables.read import read_table as read_table
from .training.history import History as History
from .training.hooks import Callback as Callback

__version__: str

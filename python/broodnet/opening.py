"""Opening a model file in Python."""

from typing import TYPE_CHECKING

from .aliases import PathLike
from .keras_api.sequential import Sequential, from_keras
from .loading import from_file

if TYPE_CHECKING:
    from .estimators import Estimator
    from .model.fitted import Model


def load(path: PathLike) -> "Estimator | Sequential":
    """Open a `.brood` file that Python, R or the command line saved. No code in it is run.

    Parameters
    ----------
    path : str or path
        The file.

    Returns
    -------
    Classifier or Sequential
        The model as it was saved.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> bn.Classifier(random_state=1).fit(train, "breeds").save("chicks.brood")
    >>> bn.load("chicks.brood").predict(test[:2]).tolist()
    ['a', 'a']
    """
    return for_python(from_file(path).model)


def load_model(path: PathLike) -> "Estimator | Sequential":
    """Open whatever `Sequential.save` or `ModelCheckpoint` wrote.

    Parameters
    ----------
    path : str or path
        A `.brood` file; or a `.keras` or `.h5` file, which needs TensorFlow.

    Returns
    -------
    Sequential
        The network with its weights, compiled if it was.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.Sequential([bn.Dense(3, activation="softmax", input_shape=(4,))]).save("net.brood")
    >>> bn.load_model("net.brood").count_params()
    15
    """
    return from_keras(path) if Sequential.saves_as_keras(path) else load(path)


def for_python(model: "Model | Sequential") -> "Estimator | Sequential":
    if isinstance(model, Sequential):
        return model
    from .estimators import estimator_of  # scikit-learn is slow to import.

    return estimator_of(model)

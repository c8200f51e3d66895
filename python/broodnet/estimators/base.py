"""What the scikit-learn estimators of all tasks share."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.utils import Tags

from ..aliases import Label, PathLike, Seed, State, Vector
from ..columns.findings import Findings
from ..columns.learning import Roles
from ..columns.schema import Schema
from ..data.dataset import Reading, Source, open_files, paths_in
from ..errors import BroodnetError, InputError
from ..loading import from_bytes, to_bytes
from ..model import prediction, recalling
from ..model.description import describe
from ..model.evaluating import evaluate, out_of_fold
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.notebook import model_in_html
from ..model.settings import OwnNetwork, Runtime, Settings
from ..model.training_data import ByRow, Vectors, checked_row_weights
from ..network.keras_network import KerasNetwork
from ..tasks.task import Outcomes, Scores
from ..validation.own_folds import OwnFolds

if TYPE_CHECKING:
    import keras
    import pandas as pd


class UnfittedError(BroodnetError, NotFittedError):
    pass


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(BaseEstimator):
    _mode: ClassVar[str]
    # Under metadata routing, the groups that keep a splitter's folds apart keep ours apart too.
    __metadata_request__fit: ClassVar = {"groups": True}

    effort: str = "normal"
    hidden: Iterable[int] | int | None = None
    epochs: int | None = None
    dropout: float | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    batch_size: int | None = None
    folds: "int | str | OwnFolds | None" = None
    repeats: int = 1
    roles: Roles | None = None
    network: "OwnNetwork | None" = None
    engine: str = "auto"
    n_jobs: int | None = None
    random_state: Seed = None
    verbose: bool | int | str = "auto"

    def fit(
        self,
        X: Source,
        y: ByRow,
        sample_weight: ByRow = None,
        groups: "ByRow | bool" = None,
        *,
        time: "ByRow | bool" = None,
        reading: Reading = None,
    ) -> Self:
        """Learn from a table as it is, with its text, dates and missing values.

        Parameters
        ----------
        X : table, path or list of paths
            A data frame, array or the like; or files, which may be larger than memory.
        y : array-like or str
            The target of each row, or the name of its column in `X`. Rows without one are left out.
        sample_weight : array-like or str, default=None
            How much each row counts, or the name of that column. Zero leaves a row out.
        groups : array-like, str or False, default=None
            Rows that belong together, such as one patient's, or the name of that column. They share a fold.
            By default, repeated subjects are looked for. False says that new rows are about known subjects.
        time : array-like, str or False, default=None
            Each row's date or number in time, or the name of that column. Later rows are then scored by
            networks that learned from earlier ones. By default, so are rows in the order of a date column.
            False says that new rows are not later.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        self
            The fitted estimator.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> bn.Classifier(random_state=1).fit(train, "breeds").feature_names_in_.tolist()
        ['wing_length', 'tail_length', 'comb_height']
        """
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        settings = self._settings
        self.model_ = fit_model(self._mode, X, Vectors(y, sample_weight, groups, time), settings, reading)
        if settings.threshold is not None:
            # A goal out of reach raises, but leaves the model fitted for another try.
            self.model_ = self.model_.with_threshold(settings.threshold)
        return self

    def predict(self, X: Source, *, reading: Reading = None) -> np.ndarray:
        """Predict each row. Columns are found by name, and others are ignored.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        ndarray of shape (n_rows,)
            A label for each row, of the type that training had; or its mean amount.
        """
        model = self._model
        return model.task.answers(prediction.predict(model, X, reading))

    def predict_blocks(
        self, path: PathLike | list[PathLike], text: Iterable[str] = (), **options: object
    ) -> Iterator[tuple["pd.DataFrame", np.ndarray, np.ndarray]]:
        """Predict files of any length, a block at a time.

        Parameters
        ----------
        path : path or list of paths
            The files.
        text : list of str, default=()
            Names of columns to keep as they are written.
        **options : dict
            Those of `read_table`.

        Yields
        ------
        rows : pandas.DataFrame
            A block of the files.
        labels : ndarray
            What `predict` gives for it.
        probabilities : ndarray
            What `predict_proba` gives for it. For amounts, the predictions as one column.
        """
        from ..tables.read import frame_of

        if not paths_in(path):
            raise InputError(
                "`path` must be the name of a file, or a list of names. Give a table to `predict`."
            )
        model = self._model
        dataset = open_files(
            paths_in(path), options | {"text": text}, model.runtime.shows_progress, keep=False
        )
        findings = Findings()
        start = 0
        dataset = prediction.as_in_training(model, dataset).for_prediction()
        for batch in dataset.arrow_batches("predicting"):
            predictions = prediction.predict_table(model, dataset.table_of(batch), findings)
            yield (
                frame_of(batch, start, dataset.files[0].with_gaps),
                model.task.answers(predictions),
                predictions,
            )
            start += len(batch)
        findings.warn()

    def evaluate(
        self,
        X: "Source | None" = None,
        y: ByRow = None,
        sample_weight: ByRow = None,
        groups: ByRow = None,
        *,
        by: ByRow = None,
        reading: Reading = None,
    ) -> Scores:
        """Score the model on labelled rows.

        Parameters
        ----------
        X : table, path or list of paths, default=None
            The rows. Without them, the training rows are scored out of fold, as in `oof_`.
        y : array-like or str, default=None
            Their labels, or the name of that column. By default, the column that was learned.
        sample_weight : array-like or str, default=None
            How much each row counts. By default, the column of training's weights, if `X` has it.
        groups : array-like or str, default=None
            Rows that belong together, which widens the intervals. By default, likewise.
        by : array-like or str, default=None
            Each row's subgroup, or the name of that column. The result's `subgroups` then scores each.
            Out of fold, give the column itself.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        Evaluation or RegressionEvaluation
            Scores, tables and curves.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> bn.Classifier(random_state=1).fit(train, "breeds").evaluate(test).accuracy > 0.8
        True
        """
        model = self._model
        if X is None:
            if any(each is not None for each in (y, sample_weight, groups, reading)):
                raise InputError(
                    "`X` is missing. Give the rows that go with `y`, `sample_weight`, `groups` or `reading`."
                )
            return out_of_fold(model, by)
        dataset = prediction.dataset_for(model, X, reading, keep=False)
        return evaluate(model, dataset, y, sample_weight, groups, by=by)

    def contributions(
        self,
        X: Source,
        label: Label | None = None,
        *,
        reference: "Source | None" = None,
        reading: Reading = None,
    ) -> "pd.DataFrame":
        """Split each row's prediction among the columns, by their Shapley values.

        They are exact up to eight columns, and estimated beyond. No row's depend on the other rows.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        label : label, default=None
            The class whose probability is explained. By default the positive one, or without one, each row's
            predicted class.
        reference : table, path or list of paths, default=None
            The rows to compare with. By default, the model's summary of its training rows.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        pandas.DataFrame
            A column for each of training's, and last `baseline`: the mean prediction for the reference.
            Each row adds up to its prediction. If a column is called so already, the last is `baseline_`.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
        >>> model.contributions(test, "b").columns.tolist()
        ['wing_length', 'tail_length', 'comb_height', 'baseline']
        """
        from ..explain.contributions import contributions

        return contributions(self._model, X, label, reference, reading)

    def drift(
        self, X: Source, *, reference: "Source | None" = None, reading: Reading = None
    ) -> "pd.DataFrame":
        """Compare new rows with those of training, column by column. It needs no labels.

        Parameters
        ----------
        X : table, path or list of paths
            The new rows. Of more than a few thousand, a sample is used.
        reference : table, path or list of paths, default=None
            The rows to compare with. By default, the model's summary of its training rows.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        pandas.DataFrame
            A row for each `column` in use. `effect` is how far its change alone moves the predictions, in
            probability or in the target's unit. `change` is the share of rows that have moved, and `drifted`
            whether that is a tenth or more, and beyond chance. `training` and `new` describe it in words.
            Columns that drifted come first, and larger effects before smaller ones.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
        >>> model.drift(test.assign(tail_length=test["tail_length"] + 8)).query("drifted")["column"].tolist()
        ['tail_length']
        """
        from ..explain.drift import drift

        return drift(self._model, X, reference, reading)

    def network_inputs(self, X: Source) -> np.ndarray:
        """Give the numbers that the networks read, and so does the model of `to_keras`.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.

        Returns
        -------
        ndarray of shape (n_rows, n_inputs)
            Scaled numbers, flags and category codes.
        """
        return prediction.network_inputs(self._model, X)

    def to_keras(self) -> "keras.Model":
        """Export the ensemble as one Keras model.

        Returns
        -------
        keras.Model
            It takes `network_inputs`, and gives a probability for each of `classes_`, or the amount.
        """
        return self._model.to_keras()

    def save(self, path: PathLike, data: "Source | None" = None) -> None:
        """Write a file that `load`, R and the command line open.

        Parameters
        ----------
        path : str or path
            A `.brood` file. A name that ends in `.keras` gets the model of `to_keras`, and one that ends
            in `.onnx` a graph with an input for each column, as docs/deployment.md describes.
        data : data frame, array or path, default=None
            For `.onnx` only: the training table. A model has its subjects, and once loaded its rare
            categories, only as hashes, and the graph must spell them out.
        """
        recalling.save(replace(self._model, settings=self._settings), path, data)

    def _labelled(
        self, X: Source, y: ByRow, sample_weight: "Vector | None", encode: prediction.Encoder | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The targets, predictions and weights of the rows that have a target."""
        model = self._model
        dataset = prediction.dataset_for(model, X, keep=False)
        targets, predictions = prediction.predict_labelled(model, dataset, y, encode=encode)
        dataset.check_same_order(sample_weight, "sample_weight")
        rows = prediction.labelled_rows(model.task, targets)
        known = Outcomes(targets, checked_row_weights(sample_weight, len(targets))).take(rows)
        return known.targets, predictions[rows], known.weights

    @property
    def _model(self) -> Model:
        """To run with the estimator's present `engine`, `n_jobs` and `verbose`."""
        model = self._fitted
        runtime = Runtime(self.engine, self.n_jobs, self.verbose)
        return model if runtime == model.runtime else replace(model, runtime=runtime)

    @property
    def _fitted(self) -> Model:
        if "model_" not in vars(self):
            raise UnfittedError(f"This {type(self).__name__} is not fitted yet. Call `fit` first.")
        return self.model_

    @property
    def _settings(self) -> Settings:
        return Settings(**{field.name: getattr(self, field.name) for field in fields(self)})

    @property
    def oof_(self) -> Scores:
        return self._fitted.out_of_fold()

    @property
    def feature_importances_(self) -> np.ndarray:
        return self._fitted.held_out_importance.shares

    @property
    def fold_(self) -> np.ndarray:
        return self._fitted.held_out.leading.folds

    @property
    def schema_(self) -> Schema:
        return self._fitted.schema

    @property
    def target_name_(self) -> str | None:
        return self._fitted.target_name

    @property
    def seed_(self) -> int:
        return self._fitted.seed

    @property
    def n_features_in_(self) -> int:
        return len(self.schema_.names)

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not self.schema_.has_names:
            raise AttributeError("The training table had no names, so there is no `feature_names_in_`.")
        return np.array(self.schema_.names, dtype=object)

    def __str__(self) -> str:
        return describe(self.model_) if "model_" in vars(self) else repr(self)

    def _repr_html_inner(self) -> str:
        return model_in_html(self.model_) if "model_" in vars(self) else super()._repr_html_inner()

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        if "model_" not in vars(self):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": model_in_html(self.model_)}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def __getstate__(self) -> State:
        """The options, and the model file's bytes. A pickle so depends on no inner class."""
        state = dict(vars(self))
        if "model_" in state:
            state["model_"] = to_bytes(self.model_)
        if isinstance(self.network, KerasNetwork):
            state["network"] = self.network.to_dict()
        return state

    def __setstate__(self, state: State) -> None:
        # An option that is newer than the pickle has its default.
        self.__dict__.update(vars(type(self)()) | state)
        if "model_" in state:
            self.__dict__["model_"] = from_bytes(state["model_"], "The pickled model").model
        if isinstance(state["network"], dict):
            self.network = KerasNetwork.from_dict(state["network"])

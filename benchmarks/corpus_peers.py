"""The peers of corpus.py and efforts.py, each on one thread."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def _with_plain_text(x: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    names = list(x.select_dtypes(exclude="number"))
    return x.astype(dict.fromkeys(names, object)).fillna(dict.fromkeys(names, "")).astype(
        dict.fromkeys(names, str)
    ), names


def _bags(x: pd.DataFrame, y: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Five models, each stopped early on the fold that it lacks."""
    return (KFold if y.dtype.kind == "f" else StratifiedKFold)(5, shuffle=True, random_state=0).split(x, y)


def fit_bagged_catboost(x: pd.DataFrame, y: np.ndarray) -> list[object]:
    from catboost import CatBoostClassifier, CatBoostRegressor

    x, names = _with_plain_text(x)
    kind = CatBoostRegressor if y.dtype.kind == "f" else CatBoostClassifier
    options = {
        "iterations": 10_000,
        "learning_rate": 0.05,
        "early_stopping_rounds": 100,
        "cat_features": names,
    }
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
    return [
        kind(**options, **quiet).fit(x.iloc[kept], y[kept], eval_set=(x.iloc[held], y[held]))
        for kept, held in _bags(x, y)
    ]


class Lightgbms:
    """The mean of some classifiers, which read categories as one-hot columns."""

    def __init__(self, x: pd.DataFrame) -> None:
        x, names = _with_plain_text(x)
        one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=100)
        self.columns = ColumnTransformer([("text", one_hot, names)], remainder="passthrough")
        self.training = self.columns.fit_transform(x)
        self.models = []

    def predict_proba(self, x: pd.DataFrame) -> np.ndarray:
        matrix = self.columns.transform(_with_plain_text(x)[0])
        return np.mean([model.predict_proba(matrix) for model in self.models], axis=0)


def fit_lightgbm(x: pd.DataFrame, y: np.ndarray) -> Lightgbms:
    from lightgbm import LGBMClassifier

    fitted = Lightgbms(x)
    fitted.models.append(LGBMClassifier(n_jobs=1, verbose=-1).fit(fitted.training, y))
    return fitted


def fit_bagged_lightgbm(x: pd.DataFrame, y: np.ndarray) -> Lightgbms:
    from lightgbm import LGBMClassifier, early_stopping

    fitted = Lightgbms(x)
    matrix = fitted.training
    for kept, held in _bags(x, y):
        model = LGBMClassifier(n_estimators=10_000, learning_rate=0.05, n_jobs=1, verbose=-1)
        stopping = {"eval_set": [(matrix[held], y[held])], "callbacks": [early_stopping(100, verbose=False)]}
        fitted.models.append(model.fit(matrix[kept], y[kept], **stopping))
    return fitted


def fit_tfidf(x: pd.DataFrame, y: np.ndarray) -> object:
    """Words and pairs of words, then a logistic regression with the best of three penalties."""
    x, names = _with_plain_text(x)
    words = TfidfVectorizer(token_pattern=r"\w+|^", ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    columns = ColumnTransformer(
        [(f"text {number}", words, name) for number, name in enumerate(names)],
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    search = GridSearchCV(LogisticRegression(max_iter=300), {"C": [0.3, 3, 30]}, cv=3, scoring="neg_log_loss")
    return make_pipeline(columns, search).fit(x, y)


def quantile_intervals(x: pd.DataFrame, y: np.ndarray, held: np.ndarray, level: float) -> np.ndarray:
    """For the `held` rows: LightGBM's two quantiles, corrected on a quarter of the other rows."""
    from lightgbm import LGBMRegressor

    x, names = _with_plain_text(x)
    x = x.astype(dict.fromkeys(names, "category")).set_axis(
        [f"x{place}" for place in range(x.shape[1])], axis=1
    )
    training, calibration = np.split(np.flatnonzero(~held), [np.count_nonzero(~held) * 3 // 4])
    models = [
        LGBMRegressor(objective="quantile", alpha=0.5 + side * level / 2, n_jobs=1, verbose=-1)
        for side in (-1, 1)
    ]
    ends = np.column_stack([model.fit(x.iloc[training], y[training]).predict(x) for model in models])
    excesses = np.maximum(ends[:, 0] - y, y - ends[:, 1])[calibration]
    margin = np.quantile(excesses, min(1, level * (1 + 1 / len(excesses))), method="higher")
    return ends[held] + [-margin, margin]

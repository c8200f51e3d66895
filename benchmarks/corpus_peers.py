"""The peers of corpus.py, each on one thread."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def _with_plain_text(x: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    names = list(x.select_dtypes(exclude="number"))
    return x.astype(dict.fromkeys(names, object)).fillna(dict.fromkeys(names, "")).astype(
        dict.fromkeys(names, str)
    ), names


def fit_bagged_catboost(x: pd.DataFrame, y: np.ndarray) -> list[object]:
    """Five models, each stopped early on the fold that it lacks."""
    from catboost import CatBoostRegressor

    x, names = _with_plain_text(x)
    options = {
        "iterations": 10_000,
        "learning_rate": 0.05,
        "early_stopping_rounds": 100,
        "cat_features": names,
    }
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
    return [
        CatBoostRegressor(**options, **quiet).fit(x.iloc[kept], y[kept], eval_set=(x.iloc[held], y[held]))
        for kept, held in KFold(5, shuffle=True, random_state=0).split(x)
    ]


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

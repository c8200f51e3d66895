"""The tutorials' data and networks, described once for broodnet and its peers."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import broodnet as bn

SPARSE, ONE_HOT, BINARY = "sparse_categorical_crossentropy", "categorical_crossentropy", "binary_crossentropy"
FOR_AMOUNTS = "mse", "mae", "huber"


def chicks(folder):
    table = pd.concat([pd.read_csv(folder / f"ch6-2_{part}.csv") for part in ("train", "test")])
    return table.drop(columns="breeds"), table["breeds"]


def wine(folder):
    colours = [pd.read_csv(folder / f"winequality-{colour}.csv", sep=";") for colour in ("red", "white")]
    return pd.concat([table.assign(white=code) for code, table in enumerate(colours)])


def wine_colour(folder):
    table = wine(folder)
    return table.drop(columns="white"), table["white"]


def wine_quality(folder):
    table = wine(folder)
    return table.drop(columns="quality"), table["quality"].clip(5, 7)


def wine_score(folder):
    table = wine(folder)
    return table.drop(columns="quality"), table["quality"]


def disease_progress(_):
    """scikit-learn's diabetes table, which is as large as the Boston one of the tutorials."""
    from sklearn.datasets import load_diabetes

    return load_diabetes(return_X_y=True)


def fare(folder):
    x, survived = titanic(folder)
    return x.drop(columns="Fare").assign(survived=survived), x["Fare"]


def titanic(folder):
    table = pd.read_csv(folder / "titanic_train.csv")
    categories = ["Pclass", "Sex", "Embarked"]
    x = table[["Age", "SibSp", "Parch", "Fare", *categories]]
    return pd.get_dummies(x, columns=categories, drop_first=True), table["Survived"]


def label_last(name):
    def read(folder):
        table = pd.read_csv(folder / name, header=None)
        return table.iloc[:, :-1], table.iloc[:, -1]

    return read


def fashion(folder):
    def read(kind, header):
        files = (folder / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k"))
        parts = [np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=header) for file in files]
        return np.concatenate(parts)

    return read("images-idx3", 16).reshape(-1, 28, 28) / np.float32(255), read("labels-idx1", 8)


@dataclass(frozen=True)
class Workflow:
    read: Callable
    units: tuple[int, ...]
    loss: str
    epochs: int
    test_size: float  # a share drawn at random, or the number of last rows
    validation: float
    rate: float = 0.001
    batch_size: int = 32
    scaled: bool = True
    patience: int | None = None

    @property
    def has_amounts(self):
        return self.loss in FOR_AMOUNTS

    def split(self, x, labels, seed):
        """The training, validation and test rows, each as x and class codes or amounts."""
        y = np.asarray(labels, np.float32) if self.has_amounts else pd.factorize(labels, sort=True)[0]
        drawn = self.test_size < 1
        stratify = not self.has_amounts
        x, x_test, y, y_test = bn.split_data(
            np.asarray(x, np.float32),
            y,
            test_size=self.test_size,
            shuffle=drawn,
            stratify=drawn and stratify,
            random_state=seed,
        )
        if self.scaled:
            usual, scaler = np.nanmedian(x, axis=0), bn.RangeScaler().fit(x)
            x, x_test = (np.float32(scaler.transform(np.where(np.isnan(a), usual, a))) for a in (x, x_test))
        x, x_held, y, y_held = bn.split_data(
            x, y, test_size=self.validation, stratify=stratify, random_state=seed
        )
        return (x, y), (x_held, y_held), (x_test, y_test)

    def encoded(self, x, codes):
        return x, bn.to_categorical(codes, self.units[-1]) if self.loss == ONE_HOT else codes

    def build(self, library, shape):
        """`library` is broodnet or keras: the same lines serve both."""
        dense, outputs = library.layers.Dense, self.units[-1]
        for_classes = "sigmoid" if outputs == 1 else "softmax"
        activation, metric = (None, "mae") if self.has_amounts else (for_classes, "accuracy")
        model = library.Sequential(
            [
                library.Input(shape),
                *([library.layers.Flatten()] if len(shape) > 1 else []),
                *(dense(units, activation="relu") for units in self.units[:-1]),
                dense(outputs, activation=activation),
            ]
        )
        model.compile(library.optimizers.Adam(self.rate), self.loss, metrics=[metric])
        return model


CHICKS = Workflow(chicks, (16, 16, 3), ONE_HOT, 300, 60, 0.2, batch_size=16)
FASHION = Workflow(fashion, (128, 10), SPARSE, 25, 10_000, 0.25, scaled=False)
_IRIS, _DIABETES = label_last("iris.data"), label_last("diabetes.csv")
TABULAR = {
    "wine colour": Workflow(wine_colour, (48, 24, 12, 2), ONE_HOT, 25, 0.2, 0.25, rate=0.07),
    "wine quality": Workflow(wine_quality, (48, 24, 12, 3), ONE_HOT, 25, 0.2, 0.25, rate=0.07),
    "Titanic": Workflow(titanic, (4, 1), BINARY, 50, 0.3, 0.2, rate=0.01),
    "iris, integer labels": Workflow(_IRIS, (8, 3), SPARSE, 50, 0.3, 0.2, rate=0.1),
    "iris, callbacks": Workflow(_IRIS, (256, 128, 32, 3), ONE_HOT, 50, 0.1, 0.1, scaled=False, patience=3),
    "diabetes, sigmoid": Workflow(_DIABETES, (64, 32, 1), BINARY, 100, 0.3, 0.2, scaled=False),
    "diabetes, softmax": Workflow(_DIABETES, (64, 32, 2), SPARSE, 100, 0.3, 0.2, scaled=False),
}
AMOUNTS = {
    "disease progress, mse": Workflow(disease_progress, (64, 64, 1), "mse", 100, 0.2, 0.25, batch_size=16),
    "wine score, mae": Workflow(wine_score, (64, 64, 1), "mae", 25, 0.2, 0.25),
    "Titanic fare, Huber": Workflow(fare, (16, 1), "huber", 50, 0.3, 0.2, rate=0.01),
}

"""Contributions against exact Shapley values and shap, sets against MAPIE, and what a fit pays for them.

    python benchmarks/explanations.py DATA [exact shap sets cost drift speed]

DATA holds tables/ and corpus/. The peers are in requirements.txt. Times are processor time on one thread.
"""

import math
import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits
from timing import show, show_ratio

import broodnet as bn
from broodnet.model import fitting

LEVEL = 0.9


def table(data, name):
    return pd.read_csv(data / "tables" / f"{name}.csv")


def fitted(rows, target="target", kind=bn.Classifier, **options):
    return kind(random_state=1, n_jobs=1, **options).fit(rows, target)


def spent(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


class Game:
    """A model's output by which columns are a row's own, for oracles that share no code with it."""

    def __init__(self, estimator, rows, label=None):
        self.model = model = estimator.model_
        self.output = 0 if label is None else estimator.classes_.tolist().index(label)
        self.matrix = model.schema.transform(rows)
        self.centres = model.reference.centres
        self.names = list(model.schema.required)
        self.owners = [self.names.index(each.column) for each in model.schema.inputs]
        self.spread = self.predict(self.matrix).std()

    def predict(self, matrix):
        return self.model.predict_matrix(matrix.astype(np.float32), 1)[:, self.output]

    def worth(self, row, sets):
        mixed = np.where(sets[:, None, self.owners], self.matrix[row], self.centres)
        return self.predict(mixed.reshape(-1, mixed.shape[-1])).reshape(len(sets), -1).mean(axis=1)

    def exact(self, row):
        n = len(self.names)
        sets = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
        worth = self.worth(row, sets)
        chances = np.array([1 / (n * math.comb(n - 1, size)) for size in range(n)])
        without = [np.flatnonzero(~sets[:, column]) for column in range(n)]
        return [(worth[x + 2**at] - worth[x]) @ chances[sets[x].sum(axis=1)] for at, x in enumerate(without)]

    def sampled(self, row, n_orders):
        """Each centre gets orders of its own, and their reverses."""
        n = len(self.names)
        turns = np.random.default_rng(row).random((n_orders, len(self.centres), n)).argsort(axis=2)
        turns = np.concatenate([turns, n - 1 - turns])
        is_own = turns[..., None, self.owners] < np.arange(n + 1)[:, None]
        mixed = np.where(is_own, self.matrix[row], self.centres[:, None])
        gains = np.diff(self.predict(mixed.reshape(-1, mixed.shape[-1])).reshape(mixed.shape[:-1]))
        return np.take_along_axis(gains, turns, axis=2).mean(axis=(0, 1))


def cases(data, names):
    """A name with a column after it stands for predicting that number."""
    for name, _, amount in (each.partition(":") for each in names):
        rows = table(data, name).sample(frac=1, random_state=0)
        model = fitted(rows, amount, bn.Regressor) if amount else fitted(rows)
        label = None if amount else rows["target"].value_counts().index[1]
        yield f"{name}{amount and ', a number'}", model, rows, label


def exact(data):
    print("Contributions against all sets of columns, on 20 rows, in the predictions' standard deviations")
    names = (
        "penguins",
        "yeast",
        "cmc",
        "magic",
        "heart-cleveland",
        "cmc:Wifes_age",
        "heart-cleveland:thalach",
    )
    for name, model, rows, label in cases(data, names):
        game = Game(model, rows, label)
        ours = model.contributions(rows[:20], label)[game.names].to_numpy()
        errors = np.abs(ours - [game.exact(row) for row in range(20)]) / game.spread
        figure = f"{math.sqrt((errors**2).mean()):.2%} RMS, {errors.max():.2%} at most"
        show(f"{name} ({len(game.names)} columns)", figure, errors.max() <= 0.02, "2%")


def shap(data, n_checked=30):
    """shap gets the same centres and the prepared matrix, with a feature for each of the user's columns."""
    from shap import PermutationExplainer, maskers

    print(f"1,000 rows against shap's permutation explainer, which is timed on {n_checked} of them")
    for name, model, rows, label in cases(data, ("credit-g", "churn", "kc1", "credit-g:credit_amount")):
        game = Game(model, rows, label)
        n = len(game.names)
        truth = np.array([game.sampled(row, 150) for row in range(n_checked)])
        seconds, ours = spent(lambda: model.contributions(rows[:1000], label))  # noqa: B023
        our_error = math.sqrt(((ours[game.names].to_numpy()[:n_checked] - truth) ** 2).mean())

        # A cell is the number of the row that it comes from, so that a column's inputs move together.
        pool = np.vstack([game.centres, game.matrix[:n_checked]])
        numbers = np.tile(np.arange(len(pool), dtype=float)[:, None], n)
        background, explained = np.split(numbers, [len(game.centres)])
        predict = game.predict
        if len(game.owners) == n:
            order = np.argsort(game.owners)
            background, explained = np.split(pool[:, order].astype(float), [len(game.centres)])
            predict = lambda cells: game.predict(cells[:, game.owners])  # noqa: B023, E731
        else:
            places = np.arange(pool.shape[1])
            predict = lambda cells: game.predict(pool[cells.astype(int)[:, game.owners], places])  # noqa: B023, E731
        explainer = PermutationExplainer(predict, maskers.Independent(background), seed=0)
        explainer(explained[:2], max_evals=2 * n + 1, silent=True)
        n_orders = 24
        theirs, found = spent(lambda: explainer(explained, max_evals=n_orders * (2 * n + 1), silent=True))  # noqa: B023
        their_error = math.sqrt(((found.values - truth) ** 2).mean())
        # Its squared error falls as one over its orders, and its time grows with them.
        needed = (their_error / our_error) ** 2
        show(
            f"{name} ({n} columns)",
            f"error {our_error / game.spread:.2%}; shap needs {needed * n_orders:.0f} orders",
        )
        show_ratio("  at equal error", seconds, theirs * needed * 1000 / n_checked, 10)


class Given(ClassifierMixin, BaseEstimator):
    """Hands MAPIE the model's probabilities as they are."""

    def fit(self, X, y=None):
        self.classes_ = np.arange(X.shape[1])
        return self

    def predict_proba(self, X):
        return np.asarray(X, float)

    def predict(self, X):
        return X.argmax(axis=1)


def mapie_sets(known, codes, new):
    """Calibrated on each class's own rows, for the same guarantee. With too few, a class is in every set."""
    from mapie.classification import SplitConformalClassifier

    sets = np.ones(new.shape, bool)
    for code in np.flatnonzero(np.bincount(codes) > 1 / (1 - LEVEL)):
        peer = SplitConformalClassifier(Given().fit(known), LEVEL, "lac", prefit=True)
        peer.conformalize(known[codes == code], codes[codes == code])
        sets[:, code] = peer.predict_set(new)[1][:, code, 0]
    return sets


def sets(data, most_rows=3000):
    print(f"90% sets in three folds of up to {most_rows:,} rows; MAPIE gets the same held-out rows")
    results = []
    for path in sorted((data / "corpus" / "classification").glob("*.csv*")):
        rows = pd.read_csv(path, keep_default_na=False, na_values=[""]).sample(frac=1, random_state=0)[
            :most_rows
        ]
        parts = []
        for training, held_out in KFold(3).split(rows):
            model = fitted(rows.iloc[training])
            new = rows.iloc[held_out]
            is_true = new["target"].to_numpy()[:, None] == model.classes_
            scores = model.oof_
            ours = model.predict_sets(new, LEVEL)
            theirs = mapie_sets(scores.probabilities, scores.truth, model.predict_proba(new))
            parts.append(
                np.column_stack([(ours & is_true).any(axis=1), ours.sum(axis=1), theirs.sum(axis=1)])
            )
        covered, size, their_size = np.vstack(parts).T
        counts = rows["target"].value_counts()
        is_rare = (rows["target"] == counts[counts >= min(30, counts.max())].index[-1]).to_numpy()
        results.append((covered.mean(), covered[is_rare].mean(), size.mean() / their_size.mean()))
        show(
            path.name.split(".")[0],
            "covers {:.1%}, and {:.1%} of a rare class; size {:.3f}".format(*results[-1]),
        )
    coverage, of_rare, ratios = np.transpose(results)
    n_met = (coverage >= 0.88).sum()
    show("tables with at least 88%", f"{n_met} of {len(results)}", n_met >= 0.9 * len(results), "nine in ten")
    show("mean coverage; of a rare class", f"{coverage.mean():.1%}; {of_rare.mean():.1%}")
    show(
        "size over MAPIE's",
        f"{ratios.mean():.3f} on average, {ratios.max():.3f} at most",
        ratios.max() <= 1.05,
        "1.05",
    )


def cost(data):
    print("Importance and the reference, as a share of the rest of a fit")
    summarise = fitting.with_summaries
    seconds = []

    def timed(*arguments):
        own, model = spent(lambda: summarise(*arguments))
        seconds.append(own)
        return model

    fitting.with_summaries = timed
    for name in ("penguins", "heart-cleveland", "credit-g", "segment", "churn", "mfeat-factors", "adult"):
        rows = table(data, name)
        for effort in ("normal", "fast"):
            seconds.clear()
            n_fits = 5 if len(rows) < 2000 else 1
            total = sum(spent(partial(fitted, rows, effort=effort))[0] for _ in range(n_fits))
            share = sum(seconds) / (total - sum(seconds))
            show(f"{name}, {effort}", f"{share:.1%} ({np.mean(seconds) * 1000:.1f} ms)", share < 0.08, "8%")
    fitting.with_summaries = summarise


def drift(data):
    print("Drift in 30% of each table, as it is and with its top number moved by a standard deviation")
    n_alarms = n_found = n_first = n_moved = 0
    paths = sorted((data / "tables").glob("*.csv"))
    for path in paths:
        rows = pd.read_csv(path).sample(frac=1, random_state=0)[:4000]
        old, new = rows[: len(rows) * 7 // 10], rows[len(rows) * 7 // 10 :]
        model = fitted(old)
        n_alarms += model.drift(new)["drifted"].any()
        numbers = [x for x in bn.permutation_importance(model)["column"] if rows[x].dtype.kind in "fi"]
        if numbers:
            found = model.drift(new.assign(**{numbers[0]: new[numbers[0]] + rows[numbers[0]].std()}))
            n_moved += 1
            n_found += found.set_index("column")["drifted"][numbers[0]]
            n_first += found["column"][0] == numbers[0]
    show("tables with a false alarm", f"{n_alarms} of {len(paths)}")
    show("moved columns that are found; come first", f"{n_found}; {n_first} of {n_moved}")


def speed(data):
    for name in ("heart-cleveland", "adult"):
        rows = table(data, name)
        by = rows["sex"]
        model = fitted(rows)
        print(f"Seconds on {name}, {len(rows):,} rows")
        works = {
            "predict_proba": lambda m=model, x=rows: m.predict_proba(x),
            "predict_sets": lambda m=model, x=rows: m.predict_sets(x),
            "contributions of one row": lambda m=model, x=rows: m.contributions(x[:1]),
            "contributions of 300 rows": lambda m=model, x=rows: m.contributions(x[:300]),
            "drift": lambda m=model, x=rows: m.drift(x),
            "evaluate(by=), printed": lambda m=model, by=by: str(m.evaluate(by=by)),
            "choose_threshold(best=)": lambda m=model: m.choose_threshold(best="f1"),
            "set_prevalence": lambda m=model: m.set_prevalence(0.1),
        }
        for what, work in works.items():
            show(what, f"{min(spent(work)[0] for _ in range(2)):.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (exact, shap, sets, cost, drift, speed)}
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        fitted(bn.simulate_chicks()[0], "breeds")  # Loads the engine.
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]))

"""Simulated studies, each with a training table and the new rows that its score must hold for."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

N_NEW = 10_000
START = pd.Timestamp("2015-01-01")


@dataclass(frozen=True)
class Study:
    train: pd.DataFrame  # The label is `y`.
    new: pd.DataFrame
    fit_arguments: dict[str, str] = field(default_factory=dict)
    keeps_class_shares: bool = True


def _labelled(rng: np.random.Generator, table: pd.DataFrame, logits: np.ndarray) -> pd.DataFrame:
    return table.assign(y=rng.random(len(table)) < expit(logits))


def _measurements(rng: np.random.Generator, n_rows: int, n_columns: int) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")


def _people(rng: np.random.Generator, n_rows: int, base: float = -0.8) -> pd.DataFrame:
    x = _measurements(rng, n_rows, 6)
    return _labelled(rng, x, base + 1.1 * x.x0 - 0.7 * x.x1 + 0.5 * x.x2 * x.x3)


def independent(rng: np.random.Generator) -> Study:
    return Study(_people(rng, 600), _people(rng, N_NEW))


def copies(rng: np.random.Generator) -> Study:
    """Each row comes one to three times."""
    rows = _people(rng, 500)
    return Study(
        rows.iloc[rng.permutation(np.arange(500).repeat(rng.integers(1, 4, 500)))], _people(rng, N_NEW)
    )


def oversampled(rng: np.random.Generator) -> Study:
    rows = _people(rng, 800, base=-2.2)
    drawn = rows[rows.y].sample((~rows.y).sum() - rows.y.sum(), replace=True, random_state=rng)
    return Study(pd.concat([rows, drawn]), _people(rng, N_NEW, base=-2.2), keeps_class_shares=False)


def _visits(rng: np.random.Generator, n_patients: int, n_visits: np.ndarray | int) -> pd.DataFrame:
    patient = np.arange(n_patients).repeat(n_visits)
    traits = _measurements(rng, n_patients, 3).iloc[patient].reset_index(drop=True)
    frailty = rng.normal(0, 2, n_patients)[patient]
    table = traits.assign(pulse=rng.normal(size=len(patient)), patient_id=patient + 1)
    return _labelled(rng, table, -0.5 + 1.3 * table.x0 + 0.7 * table.pulse + frailty)


def _new_patients(rng: np.random.Generator) -> pd.DataFrame:
    return _visits(rng, N_NEW, 1).assign(patient_id=lambda table: table.patient_id + 10**6)


def subjects(rng: np.random.Generator) -> Study:
    """Two to ten visits a patient. The fit is not told."""
    return Study(_visits(rng, 200, rng.integers(2, 11, 200)), _new_patients(rng))


def unnamed_subjects(rng: np.random.Generator) -> Study:
    """The same in random order, and the column's name gives nothing away."""
    study = subjects(rng)
    train, new = (
        x.assign(v=x.patient_id.map("k{}".format)).drop(columns="patient_id")
        for x in (study.train, study.new)
    )
    return Study(train.sample(frac=1, random_state=rng), new)


def groups(rng: np.random.Generator) -> Study:
    """Ten visits a patient, with `groups`."""
    return Study(_visits(rng, 150, 10), _new_patients(rng), {"groups": "patient_id"})


def _months(rng: np.random.Generator, n_rows: int, first_day: int, n_days: int) -> pd.DataFrame:
    day = np.sort(rng.integers(0, n_days, n_rows))
    shock = rng.normal(0, 1.0, n_days // 30 + 1)[day // 30]
    table = _measurements(rng, n_rows, 3).assign(date=START + pd.to_timedelta(first_day + day, "D"))
    return _labelled(rng, table, -0.8 + table.x0 - 0.5 * table.x1 + shock)


def time(rng: np.random.Generator) -> Study:
    """Four years in order, with a shock each month. The new rows are twenty draws of the next year."""
    futures = [_months(rng, N_NEW // 20, 1440, 360) for _ in range(20)]
    return Study(_months(rng, 2000, 0, 1440), pd.concat(futures))


def weights(rng: np.random.Generator) -> Study:
    """All cases and one control in ten, weighted back to their population."""
    everyone = _people(rng, 6000, base=-3.5)
    sample = everyone[everyone.y | (rng.random(len(everyone)) < 0.1)]
    train = sample.assign(w=np.where(sample.y, 1, 10))
    return Study(train, _people(rng, 6 * N_NEW, base=-3.5), {"sample_weight": "w"})


def small_noise(rng: np.random.Generator) -> Study:
    train, new = (_measurements(rng, n, 300).assign(y=rng.random(n) < 0.5) for n in (40, N_NEW // 5))
    return Study(train, new)


def few_patterns(rng: np.random.Generator) -> Study:
    """Three factors, and a chance of its own for each of their 36 patterns."""
    logits = rng.normal(-0.5, 1.5, (3, 3, 4))

    def draw(n_rows: int) -> pd.DataFrame:
        codes = rng.integers(0, logits.shape, (n_rows, 3))
        table = pd.DataFrame(np.array(list("abcd"))[codes], columns=["soil", "feed", "light"])
        return _labelled(rng, table, logits[tuple(codes.T)])

    return Study(draw(800), draw(N_NEW))


def date_of_birth(rng: np.random.Generator) -> Study:
    """Sorted by a date of birth, and risk grows with age."""

    def draw(n_rows: int) -> pd.DataFrame:
        age = np.sort(rng.uniform(20, 85, n_rows))[::-1]
        table = _measurements(rng, n_rows, 3).assign(birth_date=START - pd.to_timedelta(age * 365 // 1, "D"))
        return _labelled(rng, table, -0.8 + (age - 50) / 15 + 0.7 * table.x0)

    return Study(draw(800), draw(N_NEW))


DESIGNS: dict[str, Callable[[np.random.Generator], Study]] = {
    design.__name__: design
    for design in (
        independent, copies, oversampled, subjects, unnamed_subjects, groups, time, weights, small_noise,
        few_patterns, date_of_birth,
    )
}  # fmt: skip

"""Teaching the text columns, so that no training row's evidence comes from a model that saw it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..columns.schema import Schema
from ..columns.text import Text, texts_of
from ..data.dataset import Dataset
from ..data.sampling import some_rows
from ..data.table import Table
from ..tasks.task import Outcomes, Task
from ..text.vocabulary import Vocabulary
from ..validation.groups import renumbered
from ..validation.split import Split, fold_of_row

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_MOST_CHARACTERS = 150_000_000  # Of more, a sample of the rows is learned from.
_MOST_WEIGHTS, _FEWEST_FEATURES = 4_000_000, 2000  # Of each column.
_MOST_MODELS, _INNER_FOLDS = 10, 3
_BLOCK_ROWS = 5000


class _Part(NamedTuple):
    """Masks of the rows that a model learns from, and of those that it gives their evidence."""

    training: np.ndarray
    served: np.ndarray


@dataclass(frozen=True)
class Teacher:
    """Outcomes and splits are by the matrix's rows. Row i of the matrix is row `rows[i]` of `dataset`."""

    dataset: Dataset
    rows: np.ndarray
    outcomes: Outcomes
    task: Task
    seed: int
    threads: int

    def teach(
        self,
        schema: Schema,
        sample: Table,
        sample_rows: np.ndarray,
        splits: list[Split],
        groups: np.ndarray | None,
        copies: np.ndarray | None,
    ) -> tuple[Schema, np.ndarray]:
        """The schema with its texts' models, and the evidence of the matrix's rows."""
        from scipy.sparse import hstack

        from ..text.linear import SparseProblem

        head = self.task.heads(self.outcomes)[0]
        sampled = self._places()[sample_rows]
        columns, chosen, features = _read(
            schema, sample, sampled if copies is None else copies[sampled], head.units
        )
        learned = sampled[chosen]
        labels = self.task.training_labels(self.outcomes.targets, head.loss, head.units)[learned, 0]
        weights = self.task.training_weights(self.outcomes)
        row_weights = np.ones(len(learned)) if weights is None else weights[learned]
        x = hstack(features, format="csr") if len(features) > 1 else features[0]
        problem = SparseProblem(x, labels, row_weights, head.activation, head.bias.astype(np.float32))
        ends = np.cumsum([each.shape[1] for each in features])[:-1]

        def fit(number: int, training: np.ndarray) -> list[np.ndarray]:
            rng = np.random.default_rng([self.seed, number])
            return np.split(problem.fit(np.flatnonzero(training[learned]), rng), ends)

        parts = _parts(splits, groups)
        trainings = [np.ones(len(self.rows), bool), *(part.training for part in parts)]
        with ThreadPoolExecutor(self.threads) as pool:
            final, *by_part = pool.map(fit, range(len(trainings)), trainings)
        evidence = np.zeros((len(self.rows), len(columns), head.units), np.float32)

        def serve(places: np.ndarray, blocks: list["csr_matrix"]) -> None:
            for part, models in zip(parts, by_part, strict=True):
                own = np.flatnonzero(part.served[places])
                for number, (block, model) in enumerate(zip(blocks, models, strict=True)):
                    evidence[places[own], number] = block[own] @ model

        if len(learned) == len(self.rows):
            serve(learned, features)
        else:
            for places, table in self._blocks():
                serve(places, [_features(column, schema, table) for column in columns])
        taught = [replace(column, weights=weights) for column, weights in zip(columns, final, strict=True)]
        return schema.with_columns(taught), evidence.reshape(len(self.rows), -1)

    def _places(self) -> np.ndarray:
        """In the matrix, of each of the user's rows; or -1."""
        places = np.full(self.dataset.n_rows, -1)
        places[self.rows] = np.arange(len(self.rows))
        return places

    def _blocks(self) -> Iterator[tuple[np.ndarray, Table]]:
        places = self._places()
        start = 0
        for batch in self.dataset.batches("reading text"):
            used = np.flatnonzero(places[start : start + len(batch)] >= 0)
            for first in range(0, len(used), _BLOCK_ROWS):
                rows = used[first : first + _BLOCK_ROWS]
                yield places[start + rows], batch.take(rows)
            start += len(batch)


def _read(
    schema: Schema, sample: Table, originals: np.ndarray, n_units: int
) -> tuple[list[Text], np.ndarray, list["csr_matrix"]]:
    """The text columns with their vocabularies, the sample's rows to learn from, and their features.

    Copies have equal `originals`, and count once.
    """
    from scipy.sparse import vstack

    positions = schema.positions(sample)
    read = [texts_of(sample.column(positions[column.name])) for column in schema.texts]
    n_characters = sum(int(np.array([*map(len, texts)])[places].sum()) for texts, places in read)
    chosen = some_rows(len(sample), len(sample) * _MOST_CHARACTERS // max(1, n_characters))
    firsts = np.unique(originals[chosen], return_index=True)[1]
    columns = []
    features = []
    for column, (texts, places) in zip(schema.texts, read, strict=True):
        used, places = np.unique(places[chosen], return_inverse=True)
        counts = np.bincount(places[firsts], minlength=len(used))
        texts = [texts[place] for place in used]
        vocabulary = Vocabulary.learn(texts, counts, max(_FEWEST_FEATURES, _MOST_WEIGHTS // n_units))
        columns.append(replace(column, vocabulary=vocabulary))
        features.append(vstack(list(vocabulary.features(texts)), format="csr")[places])
    return columns, chosen, features


def _features(column: Text, schema: Schema, table: Table) -> "csr_matrix":
    from scipy.sparse import vstack

    texts, places = texts_of(table.column(schema.positions(table)[column.name]))
    return vstack(list(column.features(texts)), format="csr")[places]


def _parts(splits: list[Split], groups: np.ndarray | None) -> list[_Part]:
    """A held-out row is served by the training rows of its split. The other rows serve each other."""
    folds = fold_of_row(splits)
    numbers = np.unique(folds[folds >= 0])
    parts = [
        _Part(np.all([splits[number].training for number in some], axis=0), np.isin(folds, some))
        for some in np.array_split(numbers, min(len(numbers), _MOST_MODELS))
    ]
    is_left = folds < 0
    if is_left.any():
        inner = (np.arange(len(folds)) if groups is None else renumbered(groups)) % _INNER_FOLDS
        parts += [_Part(is_left & (inner != fold), is_left & (inner == fold)) for fold in range(_INNER_FOLDS)]
    return parts

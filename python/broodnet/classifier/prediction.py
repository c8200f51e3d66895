"""Predicting a table or files, with each warning about them given once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..preprocessing.labels import check_same_order
from ..schema import Table, as_table
from ..schema.findings import Findings
from .fitted import Fitted
from .inputs import counted, flat_table, naming, paths_in
from .labels import label_codes, one_a_row


@dataclass
class Prediction:
    """Probabilities come by class in the order of `fitted.target`."""

    fitted: Fitted
    X: Any
    reading: dict[str, Any]
    engine: str
    threads: int
    verbose: bool
    findings: Findings = field(default_factory=Findings, init=False)

    def probabilities(self) -> np.ndarray:
        if len(paths := paths_in(self.X)) > 1:
            from joblib import Parallel, delayed

            jobs = (replace(self, X=path, threads=1, verbose=False) for path in paths)
            pool = Parallel(self.threads, prefer="threads", return_as="generator")
            outcomes = pool(map(delayed(_quietly), jobs))
            parts = list(counted(map(self._noted, outcomes), "predicting", self.verbose))
        else:
            parts = list(map(self._of, self._tables()))
        self.findings.warn()
        return _joined(parts)

    def blocks(self) -> Iterator[tuple[Any, np.ndarray]]:
        for frame in self._frames():
            yield frame, self._of(as_table(frame))
        self.findings.warn()

    def with_labels(self, y: Any, unknown: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The rows' codes, as `label_codes` gives them, and their probabilities."""
        if y is not None and not isinstance(y, str):
            check_same_order(self.X, y, "y")
            codes, found = self.fitted.target.encode(y, unknown), self.probabilities()
            return one_a_row(codes, len(found)), found
        labels, parts = [], []
        for table in self._tables():
            labels.append(label_codes(self.fitted, table, y, unknown=unknown))
            parts.append(self._of(table))
        self.findings.warn()
        return _joined(labels), _joined(parts)

    def _frames(self) -> Iterator[Any]:
        return self.fitted.files(self.X, self.reading, self.verbose).frames("predicting")

    def _tables(self) -> Iterator[Table]:
        return map(as_table, self._frames()) if paths_in(self.X) else iter([flat_table(self.X)])

    def _of(self, table: Table) -> np.ndarray:
        return self.fitted.probabilities(table, self.engine, self.threads, self.findings)

    def _noted(self, outcome: tuple[np.ndarray, Findings]) -> np.ndarray:
        self.findings.include(outcome[1])
        return outcome[0]


def _quietly(job: Prediction) -> tuple[np.ndarray, Findings]:
    """A worker's warnings would be lost, so it hands back what it noticed."""
    with naming(job.X):
        return _joined(list(map(job._of, job._tables()))), job.findings


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)

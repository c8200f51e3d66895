"""Predicting a table or files, with each warning about them given once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..schema import Table, as_table
from ..schema.findings import Findings
from ..tables.options import Options
from .files import Files, counted, naming, paths_in
from .fitted import Fitted
from .new_rows import NewRows


@dataclass(frozen=True)
class Prediction:
    """Probabilities come by class in the order of `fitted.target`."""

    fitted: Fitted
    engine: str
    threads: int

    def of(self, X: Any, reading: Options, verbose: bool) -> np.ndarray:
        findings = Findings()
        if len(paths := paths_in(X)) > 1:
            parts = counted(self._of_files(paths, reading, findings), "predicting", verbose)
        else:
            tables = NewRows(self.fitted, X, reading, verbose).tables("predicting")
            parts = (self._of_table(table, findings) for table in tables)
        probabilities = _joined(list(parts))
        findings.warn()
        return probabilities

    def with_labels(
        self, rows: NewRows, y: Any, argument: str = "y", unknown: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows' `codes` and their probabilities, in one pass."""
        streamed, findings = rows.streams_labels(y), Findings()
        codes, parts = [] if streamed else [rows.codes(y, argument, unknown)], []
        for table in rows.tables("predicting"):
            if streamed:
                codes.append(NewRows(self.fitted, table).codes(y, argument, unknown))
            parts.append(self._of_table(table, findings))
        findings.warn()
        return _joined(codes), _joined(parts)

    def in_blocks(self, files: Files) -> Iterator[tuple[Any, np.ndarray]]:
        findings = Findings()
        for frame in files.frames("predicting"):
            yield frame, self._of_table(as_table(frame), findings)
        findings.warn()

    def _of_files(self, paths: list[Any], reading: Options, findings: Findings) -> Iterator[np.ndarray]:
        """A job for each file, on threads or wherever joblib's backend sends it."""
        from joblib import Parallel, delayed

        job = delayed(Prediction(self.fitted, self.engine, 1)._of_file)
        pool = Parallel(self.threads, prefer="threads", return_as="generator", batch_size=1)
        for probabilities, noticed, remarks in pool(job(path, reading) for path in paths):
            findings.include(noticed)
            for say, remark in remarks:
                say(remark)
            yield probabilities

    def _of_file(self, path: Any, reading: Options) -> tuple[np.ndarray, Findings, list[Any]]:
        """What a worker says would be lost, so it hands back what it noticed."""
        with naming(path):
            rows, findings = NewRows(self.fitted, path, reading, silent=True), Findings()
            parts = [self._of_table(table, findings) for table in rows.tables()]
        return _joined(parts), findings, rows.files.remarks if rows.files else []

    def _of_table(self, table: Table, findings: Findings) -> np.ndarray:
        return self.fitted.probabilities(table, self.engine, self.threads, findings)


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)

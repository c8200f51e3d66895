"""A matrix that waits on disk, in random row order, while a file larger than memory is learned."""

import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..errors import InputError, SetupError

_BUCKET_BYTES = 8 * 2**20
_READ_BYTES = 2**20
# Its input ends when the process that started it does.
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def spill_folder() -> Iterator[Path]:
    """A temporary folder that goes even if a signal, or a lack of memory, kills this process."""
    with tempfile.TemporaryDirectory(prefix="broodnet-") as folder:
        command = [sys.executable, "-I", "-S", "-c", _SWEEPER, folder]
        silent = subprocess.DEVNULL
        # In a session of its own, it outlives a closed terminal.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True
        ) as sweeper:
            try:
                yield Path(folder)
            finally:
                sweeper.kill()


class SpilledMatrix:
    """Row `i` is row `order[i]` of the blocks that were given.

    Training reads runs of neighbouring rows, which is quick on any disk. The random order makes each
    run a fair sample, also of a file that is sorted by class.
    """

    on_disk = True

    def __init__(
        self, blocks: Iterable[np.ndarray], shape: tuple[int, int], rng: np.random.Generator, path: Path
    ) -> None:
        self.shape = shape
        self._path = path
        self._row_bytes = 4 * shape[1]
        self._bucket_rows = max(1, _BUCKET_BYTES // max(1, self._row_bytes))
        self.order = rng.permutation(len(self))
        try:
            self._write(blocks)
        except OSError as error:
            raise InputError(
                f"Can't keep {len(self) * self._row_bytes / 1e9:.1f} GB of prepared rows in "
                f"{tempfile.gettempdir()}: {error.strerror}. Set TMPDIR to a folder with more room."
            ) from None

    def _write(self, blocks: Iterable[np.ndarray]) -> None:
        """Deal the rows into buckets as they come, then put each bucket in order."""
        bucket_of = np.empty(len(self), np.int32)
        bucket_of[self.order] = np.arange(len(self)) // self._bucket_rows
        starts = range(0, len(self), self._bucket_rows)
        cursors = list(starts)
        done = 0
        with self._path.open("w+b") as file:
            for block in blocks:
                buckets = bucket_of[done : done + len(block)]
                done += len(block)
                dealt = np.argsort(buckets, kind="stable")
                found, firsts = np.unique(buckets[dealt], return_index=True)
                for bucket, rows in zip(found.tolist(), np.split(dealt, firsts[1:]), strict=False):
                    file.seek(cursors[bucket] * self._row_bytes)
                    file.write(block[rows].data)
                    cursors[bucket] += len(rows)
            file.flush()
            for start in starts:
                wanted = self.order[start : start + self._bucket_rows]
                ordered = self._read(start, len(wanted))[wanted.argsort().argsort()]
                file.seek(start * self._row_bytes)
                file.write(ordered.data)

    def _read(self, start: int, count: int) -> np.ndarray:
        if not self._path.exists():
            raise SetupError(
                f"The prepared rows are not in {self._path.parent}. On a cluster, set TMPDIR to a folder "
                "that all the workers see."
            )
        cells = np.fromfile(self._path, np.float32, count * self.shape[1], offset=start * self._row_bytes)
        return cells.reshape(count, self.shape[1])

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        rows = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else np.asarray(rows)
        out = np.empty((len(rows), self.shape[1]), np.float32)
        ascending = np.argsort(rows, kind="stable")
        stretch = max(1, _READ_BYTES // max(1, self._row_bytes))
        edges = np.flatnonzero(np.diff(rows[ascending] // stretch, prepend=-1, append=-1))
        for begin, end in itertools.pairwise(edges):
            places = ascending[begin:end]
            wanted = rows[places]
            out[places] = self._read(wanted[0], wanted[-1] - wanted[0] + 1)[wanted - wanted[0]]
        return out

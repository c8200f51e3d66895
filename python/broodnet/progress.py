"""Progress bars."""

import sys
from collections.abc import Iterable, Iterator, Sized
from typing import TYPE_CHECKING, TypeVar

from .arguments import whole_number

if TYPE_CHECKING:
    from tqdm import tqdm

Batch = TypeVar("Batch", bound=Sized)

_DELAY_SECONDS = 1  # Quick work needs no bar.


def progress_bar(**options: object) -> "tqdm":
    from tqdm import tqdm

    # A log file keeps every redraw, so it gets few.
    return tqdm(file=sys.stderr, mininterval=0.1 if sys.stderr.isatty() else 2, **options)


def is_verbose(verbose: bool | int | str | None) -> bool:
    if isinstance(verbose, bool) or verbose is None:
        return bool(verbose)
    return verbose == "auto" or whole_number(verbose, "verbose", 0) > 0


def with_progress(
    batches: Iterable[Batch], stage: str, shown: bool, total: int | None = None
) -> Iterator[Batch]:
    """The same batches, with a bar that counts their rows."""
    if not shown:
        yield from batches
        return
    with progress_bar(desc=stage, total=total, unit="row", unit_scale=True, delay=_DELAY_SECONDS) as bar:
        for batch in batches:
            yield batch
            bar.update(len(batch))

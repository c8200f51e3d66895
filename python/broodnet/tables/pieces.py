"""Parsing a text file in pieces of whole lines, on several threads and in bounded memory.

Arrow's own streaming reader parses on one thread, and reads 32 blocks ahead.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import pyarrow as pa

LONGEST_LINE = 2**22
_MOST_THREADS = 8


class Irregular(Exception):
    """A quick way of reading can't be trusted with this file. Start again in a more careful way."""


def whole_lines(stream: Any, size: int) -> Iterator[bytearray]:
    """Pieces of about `size` bytes. A cut inside quotes leaves a cell with a line break, which shows it."""
    rest = bytearray()
    while more := stream.read(size):
        piece = rest + more
        cut = (piece.rfind(b"\n") + 1) or (piece.rfind(b"\r") + 1)
        if len(rest := piece[cut:]) > LONGEST_LINE:
            raise Irregular
        del piece[cut:]
        if piece and not piece.isspace():
            yield piece
    if rest.strip(b"\x1a\r\n "):
        yield rest + b"\n"


def in_order(work: Callable[..., pa.Table], jobs: Iterable[tuple[Any, ...]]) -> Iterator[pa.Table]:
    """Like a pool's `map`, but only one job for each thread runs ahead of the caller."""
    threads, running = min(pa.cpu_count(), _MOST_THREADS), deque[Future[pa.Table]]()
    with ThreadPoolExecutor(threads) as pool:
        for job in jobs:
            running.append(pool.submit(work, *job))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def has_line_breaks(column: pa.ChunkedArray) -> bool:
    if pa.types.is_primitive(column.type):
        return False
    texts = (chunk.buffers()[2].to_pybytes() for chunk in column.chunks)
    return any(b"\n" in text or b"\r" in text for text in texts)

"""What an array's values mean, beyond their storage. It rides on the dtype, so every slice keeps it."""

from typing import NamedTuple

import numpy as np


class Tag(NamedTuple):
    zone: str = ""  # Of moments, which the array holds in UTC.
    unit: str = ""
    seconds_per_unit: float = 0.0  # Of durations, which the array holds in seconds.


_NO_TAG = Tag()


def tagged(array: np.ndarray, tag: Tag) -> np.ndarray:
    return array if tag == _NO_TAG else array.view(np.dtype(array.dtype, metadata={"tag": tag}))


def tag_of(array: np.ndarray) -> Tag:
    metadata = array.dtype.metadata
    return metadata.get("tag", _NO_TAG) if metadata else _NO_TAG

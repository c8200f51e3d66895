"""Labels of any type as integer codes and a list of levels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from ..errors import InputError, InputTypeError

_CACHED_ROWS = 8192  # a block that stays in the processor's cache


def is_missing(value: Any) -> bool:
    # pandas' NA has no truth value, and is known by name so that pandas need not be imported.
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def is_categorical(values: Any) -> bool:
    """Whether the type of `values` declares its levels, as pandas' categories and polars' enums do."""
    return type(getattr(values, "dtype", None)).__name__ in ("CategoricalDtype", "Enum")


def python_value(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def label_text(label: Any) -> str:
    """A label as people write it: 1.0 is 1."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def sorted_levels(levels: Iterable[Any]) -> list[Any]:
    """Numbers by value, then text by code point, so that no locale has a say."""
    return sorted(levels, key=lambda level: (isinstance(level, str), level))


def single_column(values: Any) -> Any:
    """The column of a one-column data frame; anything else as it is."""
    if hasattr(values, "columns") and len(values.columns) == 1:
        return values[values.columns[0]]
    return values


def check_same_order(table: Any, values: Any, name: str) -> None:
    """Rows pair up by position. Refuse pandas objects whose indexes say that they pair up otherwise."""
    if not (hasattr(table, "iloc") and hasattr(values, "iloc") and len(table) == len(values)):
        return
    ours, theirs = table.index, values.index
    if not ours.equals(theirs) and ours.is_unique and ours.isin(theirs).all():
        raise InputError(
            f"The table and `{name}` have the same index in different orders. To pair the rows by index, "
            f"give {name}.loc[table.index]; to pair them as they stand, give {name}.to_numpy()."
        )


def encode_labels(values: Any, name: str) -> tuple[np.ndarray, list[Any]]:
    """Each label's place among the levels, or -1 if it is missing; and the levels.

    A categorical keeps its own levels, unused ones too. Other levels are sorted.
    """
    values = single_column(values)
    try:
        codes, found = _factorize(values, name)
        found = [python_value(level) for level in found]
        if is_categorical(values):
            levels = values.dtype.categories.to_list()
        else:
            levels = sorted_levels({level for level in found if not is_missing(level)})
    except TypeError as error:
        raise InputTypeError(
            f"`{name}` must be a sequence with one number or text for each row ({error})."
        ) from None
    return recode(codes, found, levels), levels


def recode(codes: np.ndarray, old: Sequence[Any], new: Sequence[Any]) -> np.ndarray:
    """Codes into `old` as codes into `new`. A level that `new` lacks becomes -1, and -1 stays."""
    place = {level: code for code, level in enumerate(new)}
    lookup = [place.get(level, -1) for level in old]
    return codes if lookup == list(range(len(old))) else np.array([*lookup, -1]).take(codes)


def _factorize(values: Any, name: str) -> tuple[np.ndarray, Iterable[Any]]:
    """Codes, and the values that they stand for, by the fastest way for each container."""
    if hasattr(values, "factorize") and values.dtype != object:  # pandas
        return values.factorize()
    if hasattr(values, "to_arrow") and not values.dtype.is_numeric():  # polars
        encoded = values.to_arrow().dictionary_encode()
        return encoded.indices.cast("int64").fill_null(-1).to_numpy(), encoded.dictionary.to_pylist()
    if isinstance(values, list | tuple) and not (values and np.ndim(values[0])):
        return _factorize_objects(values)
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.ndim == 0:
        raise TypeError(f"it is one {type(values).__name__}")
    if array.size != len(array):
        raise InputError(
            f"`{name}` must hold one label for each row, but has shape {array.shape}. "
            "For one-hot rows or probabilities, take the largest column of each row first."
        )
    array = array.ravel()
    if array.dtype.kind in "iub" and len(array) and array.min() >= 0 and array.max() < 2**16:
        numbers = array.astype(np.intp, copy=False)
        seen = np.bincount(numbers) > 0
        codes = numbers if seen.all() else (seen.cumsum() - 1).take(numbers)
        return codes, np.flatnonzero(seen).astype(array.dtype)
    if array.dtype.kind in "iufU" and array.itemsize % 4 == 0 and len(array) > _CACHED_ROWS:
        return _factorize_by_sample(array)
    return _factorize_objects(array.tolist())


def _factorize_objects(values: Sequence[Any]) -> tuple[np.ndarray, Iterable[Any]]:
    places: dict[Any, int] = defaultdict(count().__next__)
    try:
        return np.frombuffer(bytearray(map(places.__getitem__, values)), np.uint8).astype(np.intp), places
    except ValueError:  # more levels than fit a byte, which is the faster to fill
        return np.fromiter(map(places.__getitem__, values), np.intp, len(values)), places


def _factorize_by_sample(array: np.ndarray) -> tuple[np.ndarray, Iterable[Any]]:
    """Guess each row's level among a sample's by a hash of its bytes, and sort only the wrong guesses."""
    found = np.unique(array[:: len(array) // 1000 + 1]).astype(array.dtype)
    words, found_words = (each.view(np.uint32).reshape(len(each), -1) for each in (array, found))
    multipliers = np.full(words.shape[1], 0x9E3779B1, np.uint32).cumprod(dtype=np.uint32)

    def slots(rows: np.ndarray) -> np.ndarray:
        return np.einsum("ij,j->i", rows, multipliers) >> 16

    guesses = np.zeros(2**16, np.intp)
    guesses[slots(found_words)] = np.arange(len(found))
    codes, missed = np.empty(len(array), np.intp), np.zeros(len(array), bool)
    for start in range(0, len(array), _CACHED_ROWS):
        block = slice(start, start + _CACHED_ROWS)
        codes[block] = guesses.take(slots(words[block]))
        differs = found_words.take(codes[block], axis=0) != words[block]
        if differs.any():
            missed[block] = differs.any(axis=1)
    rare, rare_codes = np.unique(array[missed], return_inverse=True)
    codes[missed] = len(found) + rare_codes
    return codes, [*found.tolist(), *rare.tolist()]

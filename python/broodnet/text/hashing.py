"""The kernel that turns texts into the features that they contain."""

import numpy as np
from numba import types

from ..compiling import entry_point, inline_kernel

_SPACE = 32
_START, _PRIME, _MIXER = (
    np.uint64(0xCBF29CE484222325),
    np.uint64(0x100000001B3),
    np.uint64(0x9E3779B97F4A7C15),
)
_SHIFT = np.uint64(45)  # Leaves 19 bits, and the parity makes 20.


@inline_kernel
def _extended(digest: np.uint64, item: np.uint64) -> np.uint64:
    """A step of the FNV-1a hash."""
    return (digest ^ np.uint64(item)) * _PRIME


@inline_kernel
def _joins_a_word(character: int) -> bool:
    """Any other character is a word by itself: punctuation, emoji, and those of scripts such as Chinese."""
    if character < 0x80:
        return 0x61 <= character <= 0x7A or 0x30 <= character <= 0x39
    return 0xC0 <= character < 0xE00 or 0x1E00 <= character < 0x2000


@inline_kernel
def _add(
    digest: np.uint64,
    parity: int,
    text: int,
    feature_of: np.ndarray,
    last_text: np.ndarray,
    found: np.ndarray,
    count: int,
) -> int:
    feature = feature_of[2 * np.int64((digest * _MIXER) >> _SHIFT) + parity]
    if feature < 0 or last_text[feature] == text:
        return count
    last_text[feature] = text
    found[count] = feature
    return count + 1


def _find_features(
    characters: np.ndarray,
    bounds: np.ndarray,
    shortest: int,
    longest: int,
    feature_of: np.ndarray,
    last_text: np.ndarray,
    found: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Text i is `characters[bounds[i] : bounds[i + 1]]`, with a space at each end.

    Its features, each once, go into `found` up to `ends[i]`. `last_text` comes filled with -1.
    """
    count = 0
    for text in range(len(ends)):
        end = bounds[text + 1]
        word = previous = _START
        for at in range(bounds[text], end):
            character = characters[at]
            if character != _SPACE:
                word = _extended(word, character)
                if not (_joins_a_word(character) and _joins_a_word(characters[at + 1])):
                    count = _add(word, 0, text, feature_of, last_text, found, count)
                    count = _add(
                        _extended(previous * _MIXER, word), 0, text, feature_of, last_text, found, count
                    )
                    previous = word
                    word = _START
            run = _START
            for length in range(1, min(longest, end - at) + 1):
                run = _extended(run, characters[at + length - 1])
                if length >= shortest:
                    count = _add(run, 1, text, feature_of, last_text, found, count)
        ends[text] = count


_CHARACTERS = types.Array(types.uint32, 1, "C", readonly=True)
_NUMBERS, _PLACES = types.int32[::1], types.int64[::1]
find_features = entry_point(
    _find_features,
    types.void(_CHARACTERS, _PLACES, types.int64, types.int64, _NUMBERS, _NUMBERS, _NUMBERS, _PLACES),
    "its reader of text for this machine (2 s)",
)

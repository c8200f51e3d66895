"""Sentences, and names that share their words, such as job titles."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from ..aliases import State
from ..data.cells import Coded, Column, as_coded
from ..data.sampling import sample
from ..data.values.keys import MISSING, spelling_of
from ..storage.checks import array, optional, typed
from ..text.vocabulary import Vocabulary, normalised
from .category import Category
from .findings import Findings
from .headers import says_identifier, words_of
from .identifiers import is_text_identifier
from .ignored import set_aside
from .kind import Candidate, ColumnKind, Input, Learned

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Two letters or more; or a few characters of a script that may be written without spaces.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{1,2}|[\uac00-\ud7a3]{1,3}"
    r"|[^\s\d|;,/_]{2,}"
)
_PERSONAL = re.compile(r"((full|first|last|customer|patient|user|contact|person) ?)?name|이름|성명")
_SURNAME_FIRST, _MOSTLY = re.compile(r"\S+( \S+)?, "), 0.8
_PROBED_TEXTS, _PROBED_CHARACTERS = 500, 1000
_FEWEST_TEXTS, _FEWEST_NAMES, _FEWEST_WORDS = 10, 40, 8
_WORDS_OF_A_SENTENCE, _WORDS_OF_A_TITLE, _WORDS_OF_A_NAME = 6, 3, 1.3
# Names are worth reading if this share of rows has a rare one, and so many share a word with two others.
_RARE_ROWS, _RARE_SHARE, _SHARING_SHARE = 20, 0.1, 0.25
_KEY_BITS = 2**24 - 1  # All that a float32 holds.


@dataclass(frozen=True, eq=False)
class Text(ColumnKind):
    """Gives a key by which equal texts are known, the code of the whole text, and its evidence.

    The evidence is what a linear model of the words adds to each output. `model/reading.py` fits that model,
    once the splits are known.
    """

    role = "text"
    keeps_text = True
    name: str
    category: Category | None  # If whole texts recur.
    vocabulary: Vocabulary | None = None
    weights: np.ndarray | None = None
    has_sentences: bool = False  # Those don't recur by chance. Only the fit needs to know.

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        coded = candidate.coded
        if candidate.role is None and not (isinstance(candidate.column, Coded) and _is_text(candidate)):
            return None
        has_sentences = _Probe(coded).usual_length >= _WORDS_OF_A_SENTENCE
        if is_text_identifier("", coded):
            return Learned(cls(candidate.name, None, has_sentences=has_sentences), coded.codes)
        category, values = Category.learn(candidate)
        if isinstance(category, Category):
            return Learned(cls(candidate.name, category, has_sentences=has_sentences), values)
        return Learned(category) if candidate.role else set_aside(candidate, "identifier")

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        texts, places = texts_of(column)
        keys = np.array([zlib.crc32(text.encode(errors="replace")) & _KEY_BITS for text in texts], np.float32)
        parts = [keys[places, None]]
        if self.category:
            parts.append(self.category.parse(column, Findings(are_wanted=False))[:, None])
        if self.weights is not None:
            parts.append(np.vstack([block @ self.weights for block in self.features(texts)])[places])
        return np.hstack(parts, dtype=np.float32)

    def features(self, texts: list[str]) -> Iterator["csr_matrix"]:
        assert self.vocabulary is not None
        return self.vocabulary.features(texts)

    def inputs(self) -> list[Input]:
        codes = [Input(self.name, "code", len(self.category.levels))] if self.category else []
        n_units = 0 if self.weights is None else self.weights.shape[1]
        evidence = [Input(self.name, "evidence", unit=unit) for unit in range(n_units)]
        return [Input(self.name, "key"), *codes, *evidence]

    def encode(self, values: np.ndarray) -> list[np.ndarray]:
        return list(values.T)

    def grid(self, column: Column, points: int) -> np.ndarray:
        return self.category.grid(column, points) if self.category else np.empty(0)

    def describe(self, with_values: bool = True) -> str:
        count = len(self.vocabulary.buckets) if self.vocabulary else 0
        also = ", and as a category" if self.category else ""
        return f"Text, read by {count:,} words and runs of letters that recur{also}."

    def to_dict(self) -> State:
        assert self.vocabulary is not None
        return {
            "name": self.name,
            "category": self.category and self.category.to_dict(),
            "vocabulary": self.vocabulary.to_dict(),
            "weights": self.weights,
        }

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        vocabulary = Vocabulary.from_dict(stored["vocabulary"])
        weights = array(stored["weights"], np.float32, (len(vocabulary.buckets), stored["weights"].shape[-1]))
        if not np.isfinite(weights).all():
            raise ValueError("a text's weights are not finite")
        category = optional(stored["category"], Category.from_dict)
        return cls(typed(stored["name"], str), category, vocabulary, weights)


def texts_of(column: Column) -> tuple[list[str], np.ndarray]:
    """The different texts, normalised, and each row's place among them. A missing one is empty."""
    coded = as_coded(column)
    written = (cell if isinstance(cell, str) else spelling_of(cell) for cell in coded.values)
    return ["", *("" if text.strip() in MISSING else normalised(text) for text in written)], coded.codes + 1


class _Probe:
    """Some of a column's different texts, and their words."""

    def __init__(self, coded: Coded) -> None:
        places = sample(np.arange(len(coded.values)), _PROBED_TEXTS)
        self.texts = [str(coded.values[place])[:_PROBED_CHARACTERS].lower() for place in places]
        self.words: list[list[str]] = list(map(_WORD.findall, self.texts))
        self.usual_length = float(np.mean([len(each) for each in self.words if each] or 0))


def _is_text(candidate: Candidate) -> bool:
    coded = candidate.coded
    if len(coded.values) < _FEWEST_TEXTS:
        return False
    probe = _Probe(coded)
    usual_length = probe.usual_length
    if usual_length < _WORDS_OF_A_NAME or says_identifier(candidate.name):
        return False
    counts = coded.counts()
    if counts[counts < _RARE_ROWS].sum() < _RARE_SHARE * counts.sum():
        return False
    if usual_length >= _WORDS_OF_A_SENTENCE:
        return True
    if len(counts) < _FEWEST_NAMES:
        return False
    has_surnames_first = np.mean([bool(_SURNAME_FIRST.match(text)) for text in probe.texts]) > _MOSTLY
    may_be_people = usual_length < _WORDS_OF_A_TITLE or has_surnames_first
    if may_be_people and _PERSONAL.fullmatch(words_of(candidate.name)) and is_text_identifier("", coded):
        return False
    n_texts = Counter(word for each in probe.words for word in set(each))
    n_sharing = sum(any(n_texts[word] > 2 for word in each) for each in probe.words)
    return len(n_texts) >= _FEWEST_WORDS and n_sharing >= _SHARING_SHARE * len(probe.words)

"""Names for the types that many signatures share. Nothing is imported to run them."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa
    from numpy.random import RandomState
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

PathLike: TypeAlias = str | os.PathLike[str]
Label: TypeAlias = str | int | float | bool
Seed: TypeAlias = "int | RandomState | None"

# One value for each row.
Vector: TypeAlias = "ArrayLike | pd.Series | pd.Categorical | pl.Series | pa.Array | pa.ChunkedArray"
Frame: TypeAlias = "pd.DataFrame | pl.DataFrame | pa.Table"
TableLike: TypeAlias = "Frame | ArrayLike | sparray | spmatrix | Mapping[str, Vector] | Sequence[object]"

# What JSON can hold, and arrays: the form of an object in a model file, or on its way to R.
State: TypeAlias = dict[str, Any]

"""Reading a table from a file as people save it."""

from collections.abc import Collection, Iterable, Iterator

import pandas as pd
import pyarrow as pa

from ..aliases import PathLike
from ..arguments import whole_number
from ..data.files.opening import open_file
from ..data.files.options import ReadOptions

MOST_BYTES = 8 * 2**30


def read_table(
    path: PathLike,
    *,
    text: Iterable[str] = (),
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Parquet, Feather or JSON Lines file, compressed or not, into a data frame.

    Titles, comments, empty rows, stray spaces, decimal commas and the like are dealt with. The options
    are for the rare file that could mean two things.

    Parameters
    ----------
    path : str or path
        The file, or a folder of Parquet files.
    text : list of str, default=()
        Names of columns to keep as text, whatever they look like.
    header : bool, default=None
        Whether the table starts with a row of names. Without one, columns are V1, V2 and so on.
    separator : str, default=None
        The character between cells.
    decimal : {".", ","}, default=None
        The decimal mark, for numbers such as 1,234.
    encoding : str, default=None
        The name of the text's encoding, such as "cp949".
    sheet : str or int, default=None
        A sheet's name, or its position counted from 1. By default, the first that holds a table.

    Returns
    -------
    pandas.DataFrame
        Numbers and logicals have their types. Dates stay text, which a model recognises.

    Examples
    --------
    >>> import broodnet as bn
    >>> from pathlib import Path
    >>> _ = Path("hens.csv").write_text("Weights in May\\n\\nring;kg\\n007;1,5\\n012;2,25\\n")
    >>> bn.read_table("hens.csv").to_dict("list")
    {'ring': ['007', '012'], 'kg': [1.5, 2.25]}
    """
    options = ReadOptions(text, header, separator, decimal, encoding, sheet)
    file = open_file(path, options, most_bytes=MOST_BYTES)
    table = file.whole()
    for message in file.messages():
        message.send()
    return frame_of(table, with_gaps=file.with_gaps)


def read_blocks(path: PathLike, rows: int | None = None, **options: object) -> Iterator[pd.DataFrame]:
    """Yield the frame of `read_table` in blocks, in bounded memory for CSV and Parquet.

    Parameters
    ----------
    path : str or path
        The file.
    rows : int, default=None
        The rows in a block. By default, a block has about a million cells. There is at least one block.
    **options : dict
        Those of `read_table`.

    Yields
    ------
    pandas.DataFrame
        Every block has the same types, and its index counts the rows of the file.

    Examples
    --------
    >>> import broodnet as bn
    >>> from broodnet.tables.read import read_blocks
    >>> bn.simulate_chicks()[0].to_csv("chicks.csv", index=False)
    >>> [len(block) for block in read_blocks("chicks.csv", rows=100)]
    [100, 100, 40]
    """
    rows = None if rows is None else whole_number(rows, "rows")
    file = open_file(path, ReadOptions.of(options), kept_bytes=0)
    for message in file.messages():
        message.send()
    start = 0
    for batch in file.batches(rows):
        yield frame_of(batch, start, file.with_gaps)
        start += len(batch)


def frame_of(table: pa.Table, first_row: int = 0, with_gaps: Collection[str] = ()) -> pd.DataFrame:
    """Columns `with_gaps` get a type that can be missing, so that every block of a file has the same."""
    frame = table.to_pandas(date_as_object=False)
    for field in table.schema:
        if field.name in with_gaps and pa.types.is_boolean(field.type):
            frame[field.name] = frame[field.name].astype("boolean")
        elif field.name in with_gaps and pa.types.is_integer(field.type):
            frame[field.name] = frame[field.name].astype(float)
    frame.index = pd.RangeIndex(first_row, first_row + len(table))
    return frame

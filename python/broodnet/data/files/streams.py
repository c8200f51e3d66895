"""The bytes of a file, unpacked if need be."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from ...aliases import PathLike
from ...errors import InputError
from ...messages import listed

_PACKED: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda path: pa.input_stream(path, compression="zstd"),
}
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, pa.ArrowException)
_BLOCK_BYTES = 2**18


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        opening = f"Can't read {path}. "
        raise InputError(opening + str(error).removeprefix(opening)) from None
    except _DAMAGE as error:
        raise InputError(f"Can't read {path}. It is damaged, cut short or locked ({error}).") from error


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """A binary stream. The content shows how it was packed, since names often mislead."""
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PK\x03\x04") and not _is_workbook(path):
        with zipfile.ZipFile(path) as archive, archive.open(_only_member(archive)) as stream:
            yield stream
        return
    start = b"BZh9" + start[4:] if start.startswith(b"BZh") else start  # The digit is the block size.
    opener = next((each for magic, each in _PACKED.items() if start.startswith(magic)), None)
    with opener(path) if opener else path.open("rb") as stream:
        yield stream


def _is_workbook(source: Path) -> bool:
    with zipfile.ZipFile(source) as archive:
        return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def _only_member(archive: zipfile.ZipFile) -> str:
    members = [m for m in archive.infolist() if not m.is_dir() and not Path(m.filename).name.startswith(".")]
    if len(members) != 1:
        names = listed(member.filename for member in members)
        raise InputError(f"The archive holds {len(members)} files ({names}). Unpack it and name one.")
    if members[0].flag_bits & 1:
        raise InputError("The archive has a password. Unpack it first.")
    return members[0].filename


def encoding_of(path: Path, most_bytes: float) -> str:
    """What chardet makes of the first stretch that is not ASCII, however far down it is."""
    with unpacked(path) as stream:
        while (block := stream.read(_BLOCK_BYTES)).isascii() and b"\0" not in block:
            check_size(stream.tell(), most_bytes)
            if not block:
                return "utf-8"
        block += stream.read(_BLOCK_BYTES // 2)
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(block, encoding_era=era, max_bytes=len(block), prefer_superset=True)
    return found["encoding"] or "latin-1"


def check_size(n_bytes: int, most: float) -> None:
    if n_bytes > most:
        raise InputError(
            f"It unpacks to more than {most / 2**30:g} GB, which is too much to read at once. "
            "Give `fit` or `predict` the path of a CSV or Parquet file, which they read in blocks."
        )

"""A file's format, by its first bytes. One that is not read is refused by its name."""

import re
import zipfile
from itertools import chain
from pathlib import Path

from ...errors import InputError
from .streams import unpacked

_START_BYTES = 2**16
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    "a PDF": rb"%PDF",
    "R's own format": rb"[XA]\n\0|RD[XA]\d\n",
    "an SQLite database": rb"SQLite format",
    "a DuckDB database": rb".{8}DUCK[^ -~]",
    "an Access database": rb"\0\x01\0\0Standard (Jet|ACE)",
    "a dBase file": rb"[\x03\x30\x83][\0-\xff][\x01-\x0c][\x01-\x1f].{3}\0",
    "an Arrow stream, or Feather of version 1": rb"FEA1[^ -~]|\xff{4}",
    "an ORC file": rb"ORC.{0,40}[\0-\x08]",
    "an Avro file": rb"Obj\x01",
    "an SPSS file": rb"\$FL[23]",
    "a Stata file": rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0",
    "a SAS file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "a MATLAB file": rb"MATLAB \d\.\d MAT",
    "an HDF5 or NetCDF file": rb"\x89HDF|CDF[\x01\x02\x05]",
    "a NumPy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a broodnet model": rb"\x89BROOD",
    "a 7z, RAR or tar archive": rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a rich text document": rb"\{\\rtf",
}
_TEXT_FORMATS = {
    "a web page or XML": rb"<(!doctype|html|\?xml|table)",
    "JSON, but not one object on each line": rb'\{\s*"|\[\s*[{\[]|[{\[]\r?\n',
    "an ARFF file": rb"(%[^\n]*+\n\s*+)*+@relation\s",
    "in LIBSVM's format": rb"[-+]?[\d.]++( \d++:[-+\d.e]++){3}(?<!:\d\d)",
    "an SQL script": rb"(--[^\n]*+\n\s*+)*+(create table|insert into|drop table) ",
}
_JSON_LINE = re.compile(rb'(\xef\xbb\xbf)?\s*\{ *"')
_DOCUMENTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a PowerPoint file"}


def format_of(path: Path) -> str:
    """One of "parquet", "feather", "JSON Lines", "workbook" and "text". A folder can only be Parquet."""
    if path.is_dir():
        return "parquet"
    with unpacked(path) as stream:
        start = stream.read(_START_BYTES)
    if start.startswith(b"ARROW1\0"):
        return "feather"
    if _JSON_LINE.match(start):
        return "JSON Lines"
    if name := _other_format(path, start):
        raise InputError(f"It is {name}. Save the table as CSV, Excel or Parquet.")
    if start.startswith((_ZIP, _OLD_OFFICE)):
        return "workbook"
    return "parquet" if start.startswith(b"PAR1\x15") else "text"


def _other_format(path: Path, start: bytes) -> str | None:
    if start.startswith(_ZIP) and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return next(filter(None, map(_DOCUMENTS.get, archive.namelist())), None)
    text = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    binary = (name for name, magic in _OTHER_FORMATS.items() if re.match(magic, start, re.DOTALL))
    written = (name for name, opening in _TEXT_FORMATS.items() if re.match(opening, text, re.IGNORECASE))
    return next(chain(binary, written), None)

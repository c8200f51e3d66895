"""The `.brood` container: JSON for the structure, raw bytes for the arrays. See docs/model-file.md."""

import json
import math
import struct
import zlib
from pathlib import Path

import numpy as np

from .. import __version__
from ..aliases import PathLike, State
from ..errors import InputError, ModelFileError
from ..network.encoding import TERM
from ..writing import replacing
from .migrations import migrated

FORMAT_VERSION = 4
MAX_BYTES = 4 * 2**30
MAX_JSON_BYTES = 256 * 2**20

_MAGIC = b"\x89BROOD\r\n"
_PREFIX = struct.Struct("<8sIIQQ")  # magic, version, CRC-32 of the rest, JSON bytes, array bytes
_TYPES: dict[str, np.dtype] = {
    "float32": np.dtype("<f4"),
    "float64": np.dtype("<f8"),
    "int32": np.dtype("<i4"),
    "uint8": np.dtype("u1"),
    "term": TERM,
}
_TYPE_NAMES = {dtype: name for name, dtype in _TYPES.items()}


def pack(kind: str, state: State) -> bytes:
    arrays: list[np.ndarray] = []

    def set_aside(array: np.ndarray | np.generic) -> object:
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(array)
        return {"$array": [_TYPE_NAMES[array.dtype], *array.shape]}

    document = {"kind": kind, "written_by": __version__, "state": state}
    text = json.dumps(document, default=set_aside, allow_nan=False, separators=(",", ":")).encode()
    body = b"".join([text, *(array.tobytes() for array in arrays)])
    if len(text) > MAX_JSON_BYTES or len(body) + _PREFIX.size > MAX_BYTES:
        raise InputError(
            "The model is too large for a model file, whose limit is 4 GiB. Use a smaller network."
        )
    return _PREFIX.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body), len(text), len(body) - len(text)) + body


def write(path: PathLike, content: bytes) -> None:
    try:
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise OSError(
            error.errno, f"Can't save the model, so {path} is as it was: {error.strerror}"
        ) from None


def read(path: PathLike) -> bytes:
    """A file's bytes, once its first few have shown it to be a model of a sane size."""
    try:
        with Path(path).expanduser().open("rb") as file:
            _check_prefix(file.read(_PREFIX.size), file.seek(0, 2), str(path))
            file.seek(0)
            return file.read()
    except OSError as error:
        raise ModelFileError(f"Can't read the model file {path}: {error.strerror}.") from None


def _check_prefix(content: bytes, size: int, source: str) -> tuple[int, int, int]:
    if not content or not _MAGIC.startswith(content[:8]):
        hint = " Open a Keras file with `from_keras`." if content.startswith((b"PK", b"\x89HDF")) else ""
        raise ModelFileError(f"{source} is not a broodnet model file.{hint}")
    cut_short = ModelFileError(f"{source} is truncated: it ends after {size:,} bytes. Copy or save it again.")
    if size < _PREFIX.size:
        raise cut_short
    _, version, checksum, text_size, array_size = _PREFIX.unpack_from(content)
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{source} has format version {version}, and broodnet {__version__} reads up to "
            f"{FORMAT_VERSION}. Upgrade to a newer broodnet."
        )
    if text_size > MAX_JSON_BYTES or max(size, text_size + array_size) > MAX_BYTES:
        raise ModelFileError(f"{source} is too large: the limit is 4 GiB, with 256 MiB of it JSON.")
    if size < _PREFIX.size + text_size + array_size:
        raise cut_short
    if size > _PREFIX.size + text_size + array_size or not version:
        raise ModelFileError(f"{source} is damaged: it does not match its header. Copy or save it again.")
    return version, checksum, text_size


def unpack(content: bytes, source: str) -> tuple[str, State]:
    """The kind of model, and its state in the present format."""
    version, checksum, text_size = _check_prefix(content, len(content), source)
    body = memoryview(content)[_PREFIX.size :]
    if zlib.crc32(body) != checksum:
        raise ModelFileError(f"{source} is damaged: its checksum is wrong. Copy or save it again.")
    offset = text_size

    def take_array(item: State) -> object:
        nonlocal offset
        if not isinstance(item.get("$array"), list):
            return item
        name, *shape = item["$array"]
        if len(shape) > 8 or not all(isinstance(size, int) and size >= 0 for size in shape):
            raise ValueError("an array has an impossible shape")
        array = np.frombuffer(body, _TYPES[name], math.prod(shape), offset).reshape(shape).copy()
        offset += array.nbytes
        return array

    document = json.loads(bytes(body[:text_size]), object_hook=take_array)
    return document["kind"], migrated(document["kind"], document["state"], version)

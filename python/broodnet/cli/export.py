"""broodnet export"""

from argparse import Namespace
from pathlib import Path

from ..errors import InputError
from ..export import saves_as_onnx
from ..loading import from_file
from ..messages import note
from ..model.fitted import Model
from ..model.recalling import save
from .paths import check_outputs, unused_name
from .shared import reading_options


def run(arguments: Namespace) -> None:
    source = Path(arguments.model)
    out = arguments.out or unused_name(source.parent, source.stem, ".onnx")
    if not saves_as_onnx(out):
        raise InputError(f"--out must end in .onnx, which {out} does not.")
    check_outputs({"--out": out}, [arguments.model, *(arguments.data or [])])
    model = from_file(arguments.model).model
    if isinstance(model, Model):
        save(model, out, arguments.data, reading_options(arguments))
    elif arguments.data:
        raise InputError("A step-by-step network has no categories. Leave out --data.")
    else:
        model.save(out)
    note(f"Wrote {out}.")

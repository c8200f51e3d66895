"""What the commands have in common."""

import json
from argparse import Namespace
from typing import Any

from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..modelfile import load_plain
from .parser import READING

_MOST_PRINTED_CLASSES = 30


def reading_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in READING if (value := getattr(arguments, name)) is not None}


def verbosity(arguments: Namespace) -> bool | str:
    return False if arguments.quiet else "auto"


def load_classifier(arguments: Namespace) -> Any:
    model = load_plain(arguments.model)
    if model.file_kind != "classifier":
        raise InputError(
            f"{arguments.model} holds a step-by-step network, which does not know a table's columns. "
            "Use it from Python or R."
        )
    # The machine that trained the model has no say in this one's threads or progress bars.
    model.n_jobs, model.verbose = arguments.jobs, verbosity(arguments)
    return model


def in_full(evaluation: Evaluation) -> str:
    """The scores, caret's statistics while they fit a screen, and the class report."""
    few = len(evaluation.classes) <= _MOST_PRINTED_CLASSES
    parts = [evaluation, *([evaluation.confusion] if few else []), evaluation.report]
    return "\n\n".join(str(part).strip("\n") for part in parts)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False, indent=2))

"""What the commands have in common."""

import json
from argparse import Namespace
from dataclasses import replace

from ..aliases import State
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..loading import from_file
from ..model.fitted import Model
from ..tasks.task import Scores
from .parser import READING

_MOST_PRINTED_CLASSES = 30


def reading_options(arguments: Namespace) -> dict[str, object]:
    return {name: value for name in READING if (value := getattr(arguments, name)) is not None}


def verbosity(arguments: Namespace) -> bool | str:
    return False if arguments.quiet else "auto"


def load_model(arguments: Namespace) -> Model:
    model = from_file(arguments.model).model
    if not isinstance(model, Model):
        raise InputError(
            f"{arguments.model} holds a step-by-step network, which does not know a table's columns. "
            "Use it from Python or R."
        )
    # The machine that trained the model has no say in this one's threads or progress bars.
    return replace(model, runtime=model.runtime._replace(n_jobs=arguments.jobs, verbose=verbosity(arguments)))


def in_full(evaluation: Scores) -> str:
    """The scores, caret's statistics while they fit a screen, and the class report."""
    if not isinstance(evaluation, Evaluation):
        return str(evaluation)
    few = len(evaluation.classes) <= _MOST_PRINTED_CLASSES
    parts = [evaluation, *([evaluation.confusion] if few else []), evaluation.report]
    return "\n\n".join(str(part).strip("\n") for part in parts)


def print_json(result: State) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False, indent=2))

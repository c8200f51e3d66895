"""broodnet evaluate"""

from argparse import Namespace

from ..errors import InputError
from .paths import check_outputs
from .shared import in_full, load_classifier, print_json, reading_options


def run(arguments: Namespace) -> None:
    check_outputs({}, [arguments.model, *arguments.tables])
    model = load_classifier(arguments)
    if arguments.target is None and model.target_name_ is None:
        raise InputError("The model does not know its label's column. Name it with --target.")
    evaluation = model.evaluate(arguments.tables, arguments.target, reading=reading_options(arguments))
    if arguments.json:
        print_json(evaluation.to_dict())
    else:
        print(in_full(evaluation))

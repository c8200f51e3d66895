"""broodnet evaluate"""

from argparse import Namespace

from ..errors import InputError
from ..model.evaluating import evaluate
from ..model.prediction import dataset_for
from .paths import check_outputs
from .shared import in_full, load_model, print_json, reading_options


def run(arguments: Namespace) -> None:
    check_outputs({}, [arguments.model, *arguments.tables])
    model = load_model(arguments)
    if arguments.target is None and model.target_name is None:
        raise InputError("The model does not know its label's column. Name it with --target.")
    dataset = dataset_for(model, arguments.tables, reading_options(arguments), keep=False)
    evaluation = evaluate(
        model, dataset, arguments.target, arguments.weights, arguments.groups, by=arguments.by
    )
    if arguments.json:
        print_json(evaluation.to_dict())
    else:
        print(in_full(evaluation))

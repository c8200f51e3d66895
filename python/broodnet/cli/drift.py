"""broodnet drift"""

from argparse import Namespace

from ..evaluation.tabular import figure, text_table
from ..explain.drift import drift
from .paths import check_outputs
from .shared import load_model, print_json, reading_options


def run(arguments: Namespace) -> None:
    check_outputs({}, [arguments.model, *arguments.tables])
    found = drift(load_model(arguments), arguments.tables, arguments.reference, reading_options(arguments))
    if arguments.json:
        print_json({"columns": found.to_dict("records")})
        return
    rows = [
        [name, figure(effect), f"{change:.0%}", "yes" if has_drifted else "no", training, new]
        for name, effect, change, has_drifted, training, new in found.itertuples(index=False)
    ]
    print(f"Columns that have drifted: {found['drifted'].sum():,} of {len(found):,}")
    print(*text_table([["Column", "Effect", "Change", "Drifted", "In training", "Now"], *rows]), sep="\n")

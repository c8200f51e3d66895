"""broodnet train"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..classifier.files import Files, naming
from ..classifier.model import Model
from ..data.names import find_columns
from ..errors import InputError
from ..messages import note
from ..tables.options import Options
from .paths import check_outputs, check_replaceable, unused_name
from .shared import print_json, reading_options, verbosity

_AS_THEY_ARE = ("positive", "hidden", "epochs", "learning_rate", "folds", "repeats", "engine")


def run(arguments: Namespace) -> None:
    options, report = reading_options(arguments), arguments.report
    out = arguments.out if arguments.out is not None else _new_name(arguments)
    check_outputs({"--report": report, "--out": out}, [*arguments.tables, *(arguments.test or [])])
    check_replaceable("--out", out, (".brood",))
    check_replaceable("--report", report, (".html", ".htm"))
    if arguments.include_data and report is None:
        raise InputError("--include-data is about the report. Give --report too.")
    model = _classifier(arguments)
    for path in arguments.test or []:
        _check_test(path, arguments.target, options)

    model.fit(arguments.tables, arguments.target, arguments.weights, arguments.groups, reading=options)
    model.save(out)
    note(f"Saved the model as {out}.")
    test = None
    if arguments.test is not None:
        with naming(" or ".join(arguments.test)):
            test = model.evaluate(arguments.test, reading=options)
        test.rows = "test rows"
    if report is not None:
        from ..report.page import write_report

        write_report(
            model, report, arguments.tables, arguments.test, include_data=arguments.include_data, **options
        )
        note(f"Wrote the report to {report}.")
    if arguments.json:
        print_json({"model": out, "report": report, **_summary(model), "test": test and test.to_dict()})
    else:
        print(f"{model}\n\n{test}" if test else model)


def _new_name(arguments: Namespace) -> str:
    """Beside the report if there is one, and never in the place of another file."""
    stem = Path(Path(arguments.tables[0]).name.removesuffix(".gz")).stem or "model"
    return unused_name(Path(arguments.report or "").expanduser().parent, stem, ".brood")


def _classifier(arguments: Namespace) -> Model:
    roles: dict[str, str] = {}
    for column, role in [*arguments.role, *((column, "ignore") for column in arguments.ignore)]:
        if roles.setdefault(column, role) != role:
            raise InputError(f"Column {column!r} has two roles, {roles[column]} and {role}. Give it one.")
    for flag in ("target", "groups", "weights"):
        column = getattr(arguments, flag)
        if column in roles or (flag != "target" and column == arguments.target):
            raise InputError(f"Column {column!r} serves as --{flag}, so it can't have another part too.")
    goal = {
        "sensitivity": arguments.sensitivity,
        "precision": arguments.precision,
        "costs": arguments.costs
        and dict(zip(("false_positive", "false_negative"), arguments.costs, strict=True)),
    }
    return Model(
        **{name: value for name in _AS_THEY_ARE if (value := getattr(arguments, name)) is not None},
        roles=roles or None,
        class_weight="balanced" if arguments.balanced else None,
        threshold={name: value for name, value in goal.items() if value is not None} or None,
        n_jobs=arguments.jobs,
        random_state=arguments.seed,
        verbose=verbosity(arguments),
    )


def _check_test(path: str, target: str, options: dict[str, Any]) -> None:
    names = Files(path, Options.of(options)).common_names()
    try:
        find_columns([target], names)
    except InputError as error:
        raise InputError(f"--test {path} needs the labels too. {error}") from None


def _summary(model: Model) -> dict[str, Any]:
    keys = ("name", "role", "description")
    return {
        "target": model.target_name_,
        "seed": model.seed_,
        "columns": [dict(zip(keys, column, strict=True)) for column in model.schema_.describe()],
        "threshold": model.threshold_ and model.threshold_.to_dict(),
        "out_of_fold": model.oof_.to_dict(),
    }

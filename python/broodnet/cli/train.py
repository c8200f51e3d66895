"""broodnet train"""

from argparse import Namespace
from pathlib import Path

from ..aliases import Label, State
from ..data.dataset import Dataset, open_files
from ..data.names import column_named, find_columns
from ..errors import InputError
from ..export import saves_as_onnx
from ..messages import note
from ..model.description import describe
from ..model.evaluating import evaluate, out_of_fold, whole_column
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.prediction import dataset_for, naming
from ..model.settings import Settings
from ..model.subgroups import subgroups_of
from ..model.training_data import ByRow, Vectors
from ..tasks import Classification
from ..tasks.modes import mode_of
from ..tasks.task import Scores
from .paths import check_outputs, check_replaceable, unused_name
from .shared import print_json, reading_options, verbosity

_AS_THEY_ARE = ("positive", "effort", "hidden", "epochs", "learning_rate", "folds", "repeats", "engine")


def run(arguments: Namespace) -> None:
    out = arguments.out if arguments.out is not None else _new_name(arguments)
    _check_paths(arguments, out)
    settings = _settings(arguments)
    reading = reading_options(arguments)
    shows_progress = settings.runtime.shows_progress
    test = _open_test(arguments, shows_progress) if arguments.test else None
    vectors = Vectors(arguments.target, arguments.weights, arguments.groups, arguments.time)

    by = None if arguments.by is None else _subgroup_column(arguments)

    if arguments.report is None:
        # The fit opens the files itself, and so can let their cells go before it trains.
        model = fit_model(arguments.mode, arguments.tables, vectors, settings, reading)
    else:
        train = open_files(arguments.tables, reading, shows_progress)
        model = fit_model(arguments.mode, train, vectors, settings)
    if settings.threshold:
        model = model.with_threshold(settings.threshold)
    model.save(out)
    note(f"Saved the model as {out}.")

    scores = None
    if test is not None:
        with naming(" or ".join(arguments.test)):
            scores = evaluate(model, dataset_for(model, test), rows="test rows", by=arguments.by)
    if arguments.report is not None:
        from ..report.page import write_report

        write_report(
            model, arguments.report, train, test, by=arguments.by, include_data=arguments.include_data
        )
        note(f"Wrote the report to {arguments.report}.")
    held_out = out_of_fold(model, by)
    if arguments.json:
        print_json({"model": out, "report": arguments.report, **_summary(model, held_out, scores)})
    else:
        print(describe(model, held_out), *([scores] if scores else []), sep="\n\n")


def _new_name(arguments: Namespace) -> str:
    """Beside the report if there is one, and never in the place of another file."""
    stem = Path(Path(arguments.tables[0]).name.removesuffix(".gz")).stem or "model"
    return unused_name(Path(arguments.report or "").expanduser().parent, stem, ".brood")


def _check_paths(arguments: Namespace, out: str) -> None:
    check_outputs({"--report": arguments.report, "--out": out}, [*arguments.tables, *(arguments.test or [])])
    if saves_as_onnx(out):
        raise InputError("--out must be a .brood file. 'broodnet export' then makes ONNX of it.")
    check_replaceable("--out", out, (".brood",))
    check_replaceable("--report", arguments.report, (".html", ".htm"))
    if arguments.include_data and arguments.report is None:
        raise InputError("--include-data is about the report. Give --report too.")


def _settings(arguments: Namespace) -> Settings:
    given = {name: getattr(arguments, name) for name in _AS_THEY_ARE}
    return Settings(
        **{name: value for name, value in given.items() if value is not None},
        roles=_roles(arguments) or None,
        class_weight="balanced" if arguments.balanced else None,
        threshold=_goal(arguments) or None,
        prevalence=_prevalence(arguments.prevalence),
        n_jobs=arguments.jobs,
        random_state=arguments.seed,
        verbose=verbosity(arguments),
    )


def _roles(arguments: Namespace) -> dict[str | int, str]:
    roles: dict[str | int, str] = {}
    for column, role in [*arguments.role, *((column, "ignore") for column in arguments.ignore)]:
        if roles.setdefault(column, role) != role:
            raise InputError(f"Column {column!r} has two roles, {roles[column]} and {role}. Give it one.")
    for flag in ("target", "groups", "weights"):
        column = getattr(arguments, flag)
        if column in roles or (flag != "target" and column == arguments.target):
            raise InputError(f"Column {column!r} serves as --{flag}, so it can't have another part too.")
    return roles


def _goal(arguments: Namespace) -> dict[str, object]:
    if arguments.costs:
        return {"costs": dict(zip(("false_positive", "false_negative"), arguments.costs, strict=True))}
    goals = {name: getattr(arguments, name) for name in ("sensitivity", "precision", "best")}
    return {
        name: given for name, given in (goals | {"value": arguments.threshold}).items() if given is not None
    }


def _prevalence(shares: list[tuple[str, float]] | None) -> float | dict[Label, float] | None:
    if shares is None:
        return None
    if all(label for label, _ in shares):
        return dict(shares)
    if len(shares) > 1:
        raise InputError("To give --prevalence more than once, name each class, as in --prevalence yes=0.02.")
    return shares[0][1]


def _subgroup_column(arguments: Namespace) -> ByRow:
    """Before training, so that a fault in it costs no time."""
    train = open_files(arguments.tables, reading_options(arguments))
    values = whole_column(train, arguments.by)
    subgroups_of([values], train.n_rows)
    return values


def _open_test(arguments: Namespace, shows_progress: bool) -> Dataset:
    """Before training, so that a fault in it costs no time."""
    test = open_files(arguments.test, reading_options(arguments), shows_progress)
    for file in test.files:
        try:
            find_columns([arguments.target], file.names)
        except InputError as error:
            raise InputError(f"--test {file.path} needs the labels too. {error}") from None
    if arguments.by is not None:
        with naming(" or ".join(arguments.test)):
            column_named(test.names, arguments.by, "by")
    return test


def _summary(model: Model, held_out: Scores, test: Scores | None) -> State:
    keys = ("name", "role", "description")
    threshold = model.task.rule if isinstance(model.task, Classification) else None
    return {
        "target": model.target_name,
        "mode": mode_of(model.task),
        "seed": model.seed,
        "columns": [dict(zip(keys, column, strict=True)) for column in model.schema.describe()],
        "threshold": threshold and threshold.to_dict(),
        "importance": dict(zip(model.schema.names, model.held_out_importance.rises.tolist(), strict=True)),
        "out_of_fold": held_out.to_dict(),
        "test": test and test.to_dict(),
    }

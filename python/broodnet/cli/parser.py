"""The commands, their options and their help."""

import argparse
from typing import Any, NoReturn

from .. import __version__
from ..arguments import suggestion

READING = ("text", "header", "separator", "decimal", "encoding", "sheet", "day_first")
_ROLES = ("number", "category", "date", "text", "code", "subject", "ignore")
_EXAMPLES = {
    "train": "broodnet train train.csv --target breeds --out chicks.brood --report report.html",
    "predict": "broodnet predict chicks.brood new.csv > predictions.csv",
    "evaluate": "broodnet evaluate chicks.brood test.csv",
    "drift": "broodnet drift chicks.brood new.csv",
    "export": "broodnet export chicks.brood --out chicks.onnx",
    "upgrade": "broodnet upgrade old.pkl --out new.pkl",
    "compile": "broodnet compile",
}
_TABLE = "a CSV, TSV, Excel, Parquet, Feather or JSON Lines file, or - for standard input"
_REFERENCE = "the rows to compare with (default: the model's summary of its training rows)"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\nSee '{self.prog} --help'.\n")


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="broodnet",
        description="Learn to predict a class or a number from a table, and use the model.",
        epilog="examples:\n  " + "\n  ".join(_EXAMPLES.values()),
    )
    parser.add_argument("--version", action="version", version=f"broodnet {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, summary, add_options in (
        ("train", "learn to predict one column of a table from the others", _train),
        (
            "predict",
            "write each row's prediction, with its probabilities, interval or reasons",
            _predict,
        ),
        ("evaluate", "score a model on labelled rows", _evaluate),
        ("drift", "compare new rows with those of training, column by column", _drift),
        ("export", "write a model as ONNX, which runs without broodnet", _export),
        ("upgrade", "convert a pickle that broodnet 0.1 or 0.2 wrote", _upgrade),
        ("compile", "fill the cache of compiled code now, as when building an image", _quiet),
    ):
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  {_EXAMPLES[name]}",
        )
        add_options(command)
    arguments, unknown = parser.parse_known_args(argv)
    if arguments.command is None:
        parser.exit(2, parser.format_help())
    if unknown:
        command = commands.choices[arguments.command]
        flags = [word.rstrip(",") for word in command.format_help().split() if word.startswith("--")]
        hint = suggestion(unknown[0].split("=")[0], flags) if unknown[0].startswith("-") else ""
        command.error(f"{unknown[0]!r} is not expected here.{hint or ' Put a name with spaces in quotes.'}")
    return arguments


def _train(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s TABLE [TABLE ...] --target COLUMN [options]"
    add("tables", metavar="TABLE", nargs="+", help=f"{_TABLE}; several are joined. They may exceed memory")
    add("--target", metavar="COLUMN", required=True, help="the column to predict")
    add(
        "--mode",
        choices=("classification", "regression"),
        help="classes or a number (default: by the target)",
    )
    add("--out", metavar="FILE", help="where to save the model (default: a new file named after the table)")
    add("--test", metavar="TABLE", action="append", help="other labelled rows to score on; may be repeated")
    add("--report", metavar="FILE", help="write an HTML page on how good the model is")
    add("--include-data", action="store_true", help="let that page show values from the table")
    add("--by", metavar="COLUMN", help="also score each subgroup that this column names")
    add("--seed", metavar="N", type=int, help="makes the result repeatable")

    add = parser.add_argument_group("columns").add_argument
    add("--ignore", metavar="COLUMN", action="append", default=[], help="leave a column out; may be repeated")
    add(
        "--role",
        metavar="COLUMN=ROLE",
        type=_role,
        action="append",
        default=[],
        help=f"{', '.join(_ROLES)}; may be repeated",
    )
    add("--weights", metavar="COLUMN", help="how much each row counts")

    group = parser.add_argument_group("the new rows that the score is for (by default, found from the table)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--groups", metavar="COLUMN", help="rows that share its value, such as a patient, stay in one fold")
    add("--no-groups", dest="groups", action="store_const", const=False, help="they are about known subjects")
    add = group.add_mutually_exclusive_group().add_argument
    add("--time", metavar="COLUMN", help="learn from earlier rows, and score later ones")
    add("--no-time", dest="time", action="store_const", const=False, help="they are not later")

    group = parser.add_argument_group("classes, and the goal for deciding between them")
    group.add_argument(
        "--positive", metavar="CLASS", help="the class to find (default: 1, true or yes; else the rarer)"
    )
    group.add_argument(
        "--prevalence",
        metavar="[CLASS=]RATE",
        type=_share,
        action="append",
        help="its share, or a named class's, where the model will be used; may be repeated",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--threshold", metavar="P", type=float, help="predict it from this probability, such as 0.3")
    add("--best", choices=("f1", "macro_f1", "balanced_accuracy"), help="make the best of this score")
    add("--sensitivity", metavar="RATE", type=float, help="find at least this share of it, such as 0.9")
    add("--precision", metavar="RATE", type=float, help="be right at least this often when predicting it")
    add("--costs", metavar=("FP", "FN"), type=float, nargs=2, help="of a false positive and a false negative")
    add("--balanced", action="store_true", help="count every class equally, however rare")

    add = parser.add_argument_group("effort (by default it adapts to the table)").add_argument
    add("--effort", choices=("fast", "normal", "best"), help="time against accuracy; best adds trees")
    add("--hidden", metavar="UNITS", type=_units, help="the hidden layers, such as 128,128")
    add("--epochs", metavar="N", type=int, help="passes over the rows")
    add("--learning-rate", metavar="RATE", type=float, help="the size of the training steps")
    add("--folds", metavar="N", type=_folds, help="how many folds, or the column that has each row's")
    add("--repeats", metavar="N", type=int, help="train it all N times: slower, a little more accurate")
    add("--engine", choices=("auto", "numba", "tensorflow"), help="tensorflow can use a GPU")
    _common(parser)


def _predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s MODEL TABLE [TABLE ...] [options]"
    add("model", metavar="MODEL", help="a .brood file")
    add("tables", metavar="TABLE", nargs="+", help=f"{_TABLE}; several are predicted in turn")
    add("--out", metavar="FILE", help="a .csv, .parquet, .jsonl or .json file (default: standard output)")
    add("--level", metavar="RATE", type=float, help="add an interval or a set of classes, such as at 0.9")
    add("--reasons", metavar="N", type=int, help="add the N columns that move each prediction most")
    add("--class", metavar="CLASS", dest="label", help="give the reasons for this class")
    add("--reference", metavar="TABLE", help=_REFERENCE)
    add(
        "--keep", metavar="COLUMN", action="append", default=[], help="copy a column through; may be repeated"
    )
    _common(parser)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s MODEL TABLE [TABLE ...] [options]"
    add("model", metavar="MODEL", help="a .brood file")
    add("tables", metavar="TABLE", nargs="+", help=f"{_TABLE}; several are scored together")
    add("--target", metavar="COLUMN", help="the column of labels (default: that of training)")
    add("--weights", metavar="COLUMN", help="how much each row counts (default: that of training, if any)")
    add("--groups", metavar="COLUMN", help="rows that belong together (default: likewise)")
    add("--by", metavar="COLUMN", help="also score each subgroup that this column names")
    _common(parser)


def _drift(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s MODEL TABLE [TABLE ...] [options]"
    add("model", metavar="MODEL", help="a .brood file")
    add("tables", metavar="TABLE", nargs="+", help=f"{_TABLE}; several are compared together")
    add("--reference", metavar="TABLE", help=_REFERENCE)
    _common(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s MODEL [options]"
    add("model", metavar="MODEL", help="a .brood file")
    add("--out", metavar="FILE", help="an .onnx file (default: a new one named after the model)")
    add(
        "--data",
        metavar="TABLE",
        action="append",
        help="the training table, for rare categories; may be repeated",
    )
    _quiet(parser)
    _reading(parser)


def _upgrade(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pickle", metavar="PICKLE", help="from pickle or joblib. Reading it runs code, so trust it")
    add("--out", metavar="FILE", required=True, help="where to write the new pickle")
    _quiet(parser)


def _quiet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help="show no notes, only warnings and errors")


def _common(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="give the result as JSON")
    add("--quiet", action="store_true", help="show no notes or progress, only warnings and errors")
    add("--jobs", metavar="N", type=int, help="how many threads (default: one for each core)")
    _reading(parser)


def _reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (detected, unless a file could mean two things)").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    add("--separator", metavar="CHAR", type=_separator, help="between cells, such as ';' or tab")
    add("--decimal", metavar="CHAR", choices=(".", ","), help="the decimal mark: '.' or ','")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February")
    add("--encoding", metavar="NAME", help="such as cp949")
    add("--sheet", metavar="SHEET", type=_sheet, help="a sheet's name, or its position from 1")
    add("--text", metavar="COLUMN", action="append", help="keep a column as text; may be repeated")


def _role(text: str) -> tuple[str, str]:
    column, _, role = text.rpartition("=")
    if not column or role not in _ROLES:
        raise argparse.ArgumentTypeError(f"write COLUMN=ROLE, with one of {', '.join(_ROLES)}, not {text!r}")
    return column, role


def _share(text: str) -> tuple[str, float]:
    label, _, rate = text.rpartition("=")
    try:
        return label, float(rate)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write a share such as 0.02, or CLASS=0.02, not {text!r}") from None


def _units(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write whole numbers such as 128,128, not {text!r}") from None


def _folds(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def _separator(text: str) -> str:
    return "\t" if text in ("tab", "\\t") else text


def _sheet(text: str) -> str | int:
    # A sheet called 2024 is likelier than one in that position.
    return int(text) if text.isdecimal() and len(text) < 3 and text[0] != "0" else text

"""The core's messages, in the command line's words."""

import re

_FLAGS = {
    "y": "--target",
    "y_test": "--target",
    "roles": "--role",
    "sample_weight": "--weights",
    "class_weight": "--balanced",
    "random_state": "--seed",
    "n_jobs": "--jobs",
    "learning_rate": "--learning-rate",
    "include_data": "--include-data",
    "X": "the table",
    "train": "the table",
    "threshold": "threshold",
    "value": "--threshold",
    "label": "--class",
}
_SAME = (
    "costs decimal effort encoding engine epochs folds groups header hidden positive precision repeats "
    "sensitivity level mode separator sheet text time by best prevalence reasons reference data"
)
_FLAGS |= {name: f"--{name}" for name in _SAME.split()}
_PHRASES = {
    "with `Regressor`": "with --mode regression",
    "Set `day_first` in `reading` to true or false": "Give --day-first or --no-day-first",
    'give it the role "ignore" in `roles`': "leave it out with --ignore",
    "give it a role in `roles`": "give it a role, as in --role COLUMN=category",
    "`roles` names": "--ignore or --role names",
    "`y` names no column. ": "",
}


def respelled(message: str) -> str:
    for phrase, replacement in _PHRASES.items():
        message = message.replace(phrase, replacement)
    message = re.sub(r"(^|\. )`(X|train)`", r"\1The table", message)
    return re.sub(r"`(\w+)`", lambda match: _FLAGS.get(match[1], match[0]), message)

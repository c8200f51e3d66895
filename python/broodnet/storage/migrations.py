"""From the state of each earlier format to that of the next. docs/model-file.md has the present one."""

import numpy as np

from ..aliases import State


def migrated(kind: str, state: State, version: int) -> State:
    """Format 2 only added values to format 1, and a step-by-step network's state has never changed."""
    if kind == "classifier" and version < 3:
        state = _to_format_3(state)
    if kind in ("classifier", "regressor") and version < 4:
        state = _to_format_4(state)
    return state


def _to_format_4(state: State) -> State:
    task = state["task"]
    if "classes" in task:
        task = task | {"factors": None, "shifts": None, "levels": None}
    return state | {
        "settings": state["settings"] | {"effort": "normal"},
        "task": task,
        "ensemble": _with_voters(state["ensemble"]),
        "reference": None,
        "importance": None,
    }


def _with_voters(ensemble: State) -> State:
    """Every member predicted, and none was a forest."""

    def typed(network: State) -> State:
        rest = {key: value for key, value in network.items() if key != "dense"}
        return rest | {"type": "DenseNetwork" if network["dense"] else "KerasNetwork"}

    return ensemble | {
        "networks": list(map(typed, ensemble["networks"])),
        "members": [member | {"is_reserve": False} for member in ensemble["members"]],
        "branches": [each | {"ensemble": _with_voters(each["ensemble"])} for each in ensemble["branches"]],
        "spread": ensemble["spread"] and _with_voters(ensemble["spread"]),
    }


def _to_format_3(state: State) -> State:
    fitted = state["fitted"]
    # Format 2 had the classes in the order of the output units.
    labels = fitted["target"]["classes"]
    order = np.array(
        sorted(range(len(labels)), key=lambda unit: (isinstance(labels[unit], str), labels[unit]))
    )
    code_of_unit = np.append(order.argsort(), -1).astype(np.int32)
    class_weights = fitted["class_weights"]
    task = {
        "classes": {"labels": [labels[unit] for unit in order], "dtype": fitted["target"]["dtype"]},
        "positive": None if fitted["positive"] is None else int(code_of_unit[fitted["positive"]]),
        "class_weights": None if class_weights is None else class_weights[order],
        "threshold": fitted["threshold"],
    }
    ensemble, splits = _members_and_splits(fitted["brood"], fitted["folds"])
    validation = {
        "splits": splits,
        "predictions": fitted["out_of_fold"][:, order],
        "spreads": None,
        "is_forward": False,
        "route": 0,
        "groups": None,
        "scope": "rows like those that were held out in training",
    }
    # Weights were not stored, but a row with a label and no fold had none.
    is_weightless = (fitted["codes"] >= 0) & (fitted["folds"] < 0)
    held_out = {
        "validations": [validation],
        "targets": code_of_unit[fitted["codes"]],
        "weights": 1.0 - is_weightless if is_weightless.any() else None,
        "ties": fitted["ties"],
        "ties_are_checksums": False,
        "ties_are_copies": False,
        "evidence": None,
    }
    return {
        "settings": state["options"],
        "schema": fitted["schema"]
        | {"columns": list(map(_column, fitted["schema"]["columns"])), "gaps": None},
        "task": task,
        "ensemble": ensemble | {"splits": splits, "branches": [], "spread": None},
        "held_out": held_out,
        **{name: fitted[name] for name in ("own_network", "seed")},
        "names": {"target": fitted["target_name"]},
        "r_labels": state.get("r_labels"),
    }


def _column(column: State) -> State:
    if column.get("scale"):
        column = column | {"scale": column["scale"] | {"low": -1e300, "high": 1e300}}
    if column["role"] == "number":
        # A point was also the mark of a column that had come as numbers, and so says nothing.
        marks = {".": "", ",": ",."}[column["notation"][:1]]
        no_durations = {"seconds_per_unit": 0.0, "minutes_first": False}
        return column | {"marks": marks, "unit": column["notation"][1:], "slope": 0.0} | no_durations
    if column["role"] == "date":
        separators = "" if column["notation"] == "unknown" else "-/. "
        return column | {
            "order": column["notation"],
            "separators": separators,
            "first_year": 1969,
            "zone": "UTC",
        }
    if column["role"] == "category":
        return column | {"hashed": {"digests": [], "salt": "", "widths": []}}
    return column


def _members_and_splits(brood: State, folds: np.ndarray) -> tuple[State, list[State]]:
    """Members came by kind, then by repeat, then by fold. Only the first repeat's folds were stored."""
    n_folds = int(folds.max()) + 1
    n_splits = len(brood["members"]) // max(1, len(brood["networks"])) or n_folds
    if n_folds > 100:
        raise ValueError("it has too many folds")
    splits = []
    for number in range(n_splits):
        repeat, fold = divmod(number, n_folds)
        is_known = (folds >= 0) & (repeat == 0)
        masks = np.packbits([is_known & (folds != fold), is_known & (folds == fold)], axis=1)
        splits.append({"masks": masks, "repeat": repeat, "fold": fold})
    members = [
        member
        | {
            "kind": f"kind {member['network'] + 1}",
            "split": number % n_splits,
            "share": float(share),
            "ceiling": None,
        }
        for number, (member, share) in enumerate(zip(brood["members"], brood["shares"], strict=True))
    ]
    return {"networks": brood["networks"], "members": members, "offsets": brood["offsets"]}, splits

"""Data frames on their way to R, a column at a time and in the forms of `values`."""

import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from ..aliases import State
from ..data import dataset, names
from ..data.values.dates import seconds_of
from ..data.values.zones import zone_name

if TYPE_CHECKING:
    import pandas as pd

    from ..model.fitted import Model


def frame_fields(frame: "pd.DataFrame") -> State:
    return {"names": list(map(str, frame.columns)), "columns": [_column(each) for _, each in frame.items()]}


def _column(series: "pd.Series") -> State:
    import pandas as pd

    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    kind = pd.api.types.infer_dtype(series)
    if kind in ("datetime64", "datetime", "date"):
        seconds = seconds_of(pd.to_datetime(series, utc=True).to_numpy("datetime64[us]"))
        zone = getattr(series.dtype, "tz", None)
        is_day = np.nansum(seconds % 86400) == 0 and zone is None
        return {"kind": "date" if is_day else "time", "values": seconds, "zone": _r_zone(zone)}
    if kind in ("timedelta64", "timedelta"):
        return {"kind": "duration", "values": pd.to_timedelta(series).dt.total_seconds().to_numpy()}
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "boolean"):
        numbers = series.to_numpy(float, na_value=np.nan)
        largest = np.nanmax(np.abs(numbers), initial=0)
        if kind == "boolean":
            return {"kind": "logical", "values": numbers}
        # Longer whole numbers are codes that a double would round. They go as text.
        if kind != "integer" or largest < 2**53:
            return {
                "kind": "integer" if kind == "integer" and largest < 2**31 else "double",
                "values": numbers,
            }
    if kind == "categorical":
        codes, levels = series.cat.codes.to_numpy(), series.cat.categories
    else:
        codes, levels = pd.factorize(series.map(str, na_action="ignore") if kind == "mixed" else series)
    return {
        "kind": ("ordered" if series.cat.ordered else "factor") if kind == "categorical" else "character",
        "values": codes.astype(np.int32) + 1,
        "levels": list(map(str, levels.tolist())),
    }


def _r_zone(zone: datetime.tzinfo | None) -> str:
    """R knows zones by name, and not as offsets."""
    name = zone_name(zone) if zone else ""
    return name if "/" in name else "UTC"


def column_units(model: "Model") -> dict[str, str]:
    return {
        name: unit for name, column in model.schema.columns.items() if (unit := getattr(column, "unit", ""))
    }


def read_table(**arguments: Any) -> State:
    from ..tables.read import read_table

    return frame_fields(read_table(**arguments))


def open_files(paths: list[str], reading: dataset.Reading, progress: bool) -> State:
    """A formula needs the columns' names, and the fit then takes the same rows without parsing them again."""
    opened = dataset.open_files(paths, reading, progress)
    return {"dataset": opened, "names": list(opened.names)}


def subject_columns(names: list[str]) -> list[str]:
    """Those that the core looks at for repeated subjects, even if they are not learned from."""
    from ..columns.headers import says_subject

    return list(filter(says_subject, names))


def find_columns(wanted: list[str], among: list[str]) -> list[int]:
    return names.find_columns(wanted, among)

"""Labels that JSON can't hold, such as intervals and dates, on their way into a model file and back."""

import datetime
import decimal
import sys
from collections.abc import Callable

from ..aliases import State
from .values.keys import python_value

_FROM_TEXT: dict[str, Callable[[str], object]] = {
    "bytes": bytes.fromhex,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "time": datetime.time.fromisoformat,
    "timedelta": lambda text: datetime.timedelta(seconds=float(text)),
    "decimal": lambda text: decimal.Decimal(text, decimal.Context(traps=[])),
}


def stored_label(label: object) -> State:
    """A label of any other type than these comes back as text."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(label, pandas.Interval):
        return {
            "type": "interval",
            "ends": [stored_label(label.left), stored_label(label.right)],
            "closed": label.closed,
        }
    if pandas and isinstance(label, pandas.Period):
        return {"type": "period", "value": label.ordinal, "frequency": label.freqstr}
    match python_value(label):
        case bytes() as content:
            return {"type": "bytes", "value": content.hex()}
        case datetime.datetime() as moment:
            return {"type": "datetime", "value": moment.isoformat()}
        case datetime.date() | datetime.time() as moment:
            return {"type": type(moment).__name__, "value": moment.isoformat()}
        case datetime.timedelta() as span:
            return {"type": "timedelta", "value": str(span.total_seconds())}
        case decimal.Decimal():
            return {"type": "decimal", "value": str(label)}
        case str() | int() | float() as plain:
            return {"type": "plain", "value": plain}
    return {"type": "plain", "value": str(label)}


def restored_label(stored: State) -> object:
    if stored["type"] == "plain":
        return stored["value"]
    if stored["type"] not in ("interval", "period"):
        return _FROM_TEXT[stored["type"]](stored["value"])
    import pandas as pd

    if stored["type"] == "period":
        return pd.Period(ordinal=stored["value"], freq=stored["frequency"])
    left, right = (_for_interval(restored_label(end)) for end in stored["ends"])
    return pd.Interval(left, right, stored["closed"])


def _for_interval(end: object) -> object:
    import pandas as pd

    if isinstance(end, datetime.datetime):
        return pd.Timestamp(end)
    return pd.Timedelta(end) if isinstance(end, datetime.timedelta) else end

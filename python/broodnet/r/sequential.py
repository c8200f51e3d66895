"""The step-by-step calls whose arguments or answers have no direct counterpart in R."""

from typing import Any


def fit(model: Any, validation_data: list[Any], class_weight: Any, **arguments: Any) -> dict[str, Any]:
    history = model.fit(
        validation_data=tuple(validation_data) or None,
        class_weight={int(code): weight for code, weight in dict(class_weight).items()} or None,
        **arguments,
    )
    return {
        "params": history.params,
        "metrics": {name: list(map(float, values)) for name, values in history.history.items()},
        "epoch": [epoch + 1 for epoch in history.epoch],
    }

"""The table that `summary` prints."""

import math
import re
from collections import Counter

from .dense import DenseNetwork


def summary_lines(network: DenseNetwork, name: str) -> list[str]:
    rows = [("Layer (type)", "Output Shape", "Param #")]
    seen = Counter[str]()
    for layer, weights, shape in zip(network.layers, network.layer_weights, network.shapes[1:], strict=True):
        kind = type(layer).__name__
        stem = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind).lower()
        title = layer.name or (f"{stem}_{seen[kind]}" if seen[kind] else stem)
        seen[kind] += 1
        count = sum(math.prod(weight.shape) for weight in weights)
        rows.append((f"{title} ({kind})", str((None, *shape)), f"{count:,}"))
    first, second, third = (max(map(len, column)) for column in zip(*rows, strict=True))
    header, *lines = (f"{a:<{first}}    {b:<{second}}    {c:>{third}}" for a, b, c in rows)
    fixed = sum(math.prod(weight.shape) for weight in network.weights if not weight.trainable)
    return [
        f'Model: "{name}"',
        header,
        "=" * len(header),
        *lines,
        "=" * len(header),
        f"Total params: {network.size:,}",
        f"Trainable params: {network.size - fixed:,}",
        f"Non-trainable params: {fixed:,}",
    ]

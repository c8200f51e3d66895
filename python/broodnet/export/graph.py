"""Writing an ONNX graph as arithmetic on its values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import DTypeLike
from onnx import helper, numpy_helper

from ..aliases import PathLike
from ..errors import InputError
from ..writing import replacing

ML = "ai.onnx.ml"
# The first with regular expressions, and with look-ups by a double.
_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid(ML, 4)]
_ROWS = "rows"
_MOST_BYTES = 2_000_000_000  # Protocol buffers end a little above.

Operand: TypeAlias = "Value | np.ndarray | float"


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor of a graph. Numbers and arrays that meet it become constants of its type."""

    graph: "Graph"
    name: str
    dtype: np.dtype

    def apply(
        self, operator: str, *others: Operand, gives: DTypeLike | None = None, **attributes: object
    ) -> "Value":
        operands = [self, *map(self.alike, others)]
        return self.graph.node(operator, operands, [gives or self.dtype], attributes)[0]

    def alike(self, other: Operand) -> "Value":
        return other if isinstance(other, Value) else self.graph.constant(other, self.dtype)

    def __add__(self, other: Operand) -> "Value":
        return self.apply("Add", other)

    def __sub__(self, other: Operand) -> "Value":
        return self.apply("Sub", other)

    def __mul__(self, other: Operand) -> "Value":
        return self.apply("Mul", other)

    def __truediv__(self, other: Operand) -> "Value":
        return self.apply("Div", other)

    def __and__(self, other: "Value") -> "Value":
        return self.apply("And", other)

    def __or__(self, other: "Value") -> "Value":
        return self.apply("Or", other)

    # mypy fears an array on the left, which never occurs.
    def __gt__(self, other: Operand) -> "Value":  # type: ignore[misc]
        return self.apply("Greater", other, gives=bool)

    def __lt__(self, other: Operand) -> "Value":  # type: ignore[misc]
        return self.apply("Less", other, gives=bool)

    def __ge__(self, other: Operand) -> "Value":  # type: ignore[misc]
        return self.apply("GreaterOrEqual", other, gives=bool)

    def __le__(self, other: Operand) -> "Value":  # type: ignore[misc]
        return self.apply("LessOrEqual", other, gives=bool)

    def is_nan(self) -> "Value":
        return self.apply("IsNaN", gives=bool)

    def matches(self, pattern: str) -> "Value":
        return self.apply("RegexFullMatch", gives=bool, pattern=pattern)

    def cast(self, dtype: DTypeLike) -> "Value":
        return self.apply("Cast", gives=dtype, to=_type_code(dtype))

    def clip(self, low: Operand, high: Operand) -> "Value":
        return self.apply("Max", low).apply("Min", high)

    def unless(self, condition: "Value", other: Operand) -> "Value":
        """With `other` where the condition holds."""
        return condition.apply("Where", self.alike(other), self, gives=self.dtype)

    def take(self, places: "Value | np.ndarray | int", axis: int = 0) -> "Value":
        return self.apply("Gather", self._whole(places), axis=axis)

    def sum(self, axis: int) -> "Value":
        return self.apply("ReduceSum", self._whole(np.array([axis])), keepdims=0)

    def with_axis(self, axis: int) -> "Value":
        return self.apply("Unsqueeze", self._whole(np.array([axis])))

    def zeros_like(self, dtype: DTypeLike) -> "Value":
        zero = numpy_helper.from_array(np.zeros(1, dtype))
        return self.apply("Shape", gives=np.int64).apply("ConstantOfShape", gives=dtype, value=zero)

    def transposed(self) -> "Value":
        return self.apply("Transpose")

    def _whole(self, numbers: "Value | np.ndarray | int") -> "Value":
        return numbers if isinstance(numbers, Value) else self.graph.constant(numbers, np.int64)


def joined(values: Sequence[Value], axis: int = 0) -> Value:
    return values[0].apply("Concat", *values[1:], axis=axis)


class Graph:
    """The first axis of every input and output counts the rows."""

    def __init__(self, input_names: Iterable[str]) -> None:
        from .. import __version__

        self._model = helper.make_model_gen_version(
            helper.make_graph([], "broodnet", [], []),
            opset_imports=_OPSETS,
            producer_name="broodnet",
            producer_version=__version__,
        )
        self._graph = self._model.graph
        self._taken = set(input_names)
        self._count = 0
        self._constants: dict[tuple[object, ...], Value] = {}

    def input(self, name: str, dtype: DTypeLike, meaning: str, shape: Sequence[int] = ()) -> Value:
        self._graph.input.append(
            helper.make_tensor_value_info(name, _type_code(dtype), [_ROWS, *shape], meaning)
        )
        return Value(self, name, np.dtype(dtype))

    def output(self, name: str, value: Value, shape: Sequence[int] = ()) -> None:
        self._graph.node.append(helper.make_node("Identity", [value.name], [name]))
        kind = _type_code(value.dtype)
        self._graph.output.append(helper.make_tensor_value_info(name, kind, [_ROWS, *shape]))

    def constant(self, values: np.ndarray | float, dtype: DTypeLike) -> Value:
        """Equal ones are stored once: the members of a kind have much in common."""
        array = np.asarray(values, dtype)
        key = array.dtype, array.shape, tuple(array.flat) if array.dtype == object else array.tobytes()
        if key not in self._constants:
            self._constants[key] = self._new_value(dtype)
            self._graph.initializer.append(numpy_helper.from_array(array, self._constants[key].name))
        return self._constants[key]

    def node(
        self,
        operator: str,
        operands: Sequence[Value],
        gives: Sequence[DTypeLike],
        attributes: Mapping[str, object],
    ) -> list[Value]:
        results = list(map(self._new_value, gives))
        domain, _, name = operator.rpartition(".")
        node = helper.make_node(name, [x.name for x in operands], [x.name for x in results], domain=domain)
        node.attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        self._graph.node.append(node)
        return results

    def zero_if(self, condition: Value, remedy: str) -> Value:
        """Else the run stops. ONNX has no assertion, but a runtime names the node that reads out of range."""
        zeros = self.constant(np.zeros(1), np.float64).take(condition.apply("Not").cast(np.int64))
        self._graph.node[-1].name = remedy
        return zeros

    def save(self, path: PathLike, metadata: dict[str, str] | None = None) -> None:
        helper.set_model_props(self._model, metadata or {})
        if sum(part.ByteSize() for part in (*self._graph.node, *self._graph.initializer)) > _MOST_BYTES:
            raise InputError(
                "This model is past the 2 GB that an ONNX file holds. Fit it with less `effort`."
            )
        with replacing(path) as draft:
            draft.write_bytes(self._model.SerializeToString())

    def _new_value(self, dtype: DTypeLike) -> Value:
        self._count += 1
        name = f"_{self._count}"
        return self._new_value(dtype) if name in self._taken else Value(self, name, np.dtype(dtype))


def _type_code(dtype: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))

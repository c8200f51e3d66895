"""A stored Keras configuration is checked without Keras."""

import subprocess
import sys

import numpy as np
import pytest

from broodnet.errors import InputError
from broodnet.network.keras_network import KerasNetwork


def part(module, kind, registered_name=None, **options):
    return {"module": module, "class_name": kind, "config": options, "registered_name": registered_name}


def stored(layer, **changes):
    model = part("keras", "Sequential", layers=[layer])
    ends = {"input_shape": [2], "units": 3, "output_activation": "softmax"}
    return {"configuration": model, "weight_shapes": [[2, 3], [3]], **ends, **changes}


DENSE = part("keras.layers", "Dense", units=3, kernel_initializer=part("keras.initializers", "HeNormal"))


def test_it_knows_its_weights():
    network = KerasNetwork.from_dict(KerasNetwork.from_dict(stored(DENSE)).to_dict())
    assert (network.size, network.input_shape) == (9, (2,))
    assert network.checked_weights([np.ones((2, 3)), [1, 2, 3]])[1].dtype == np.float32
    with pytest.raises(InputError, match=r"shape \(3,\)"):
        network.checked_weights([np.ones((2, 3)), [1, 2]])


@pytest.mark.parametrize(
    "layer",
    [
        part("keras.layers", "Lambda"),
        part("keras.layers", "TFSMLayer", filepath="model"),
        part("keras.layers", "StringLookup", vocabulary="words.txt"),
        part("keras.layers", "TorchModuleWrapper"),
        part("keras.utils", "get_file"),
        part("keras_hub.layers", "Dense"),
        part(["keras.layers"], "Dense"),
        part("keras.layers", "Dense", "Custom>Dense"),
        {"class_name": "Dense", "config": {}},
        part("keras.layers", "Dense", activation=part("builtins", "function")),
        part("keras.layers", "TimeDistributed", layer=[{"deep": part(None, "__lambda__")}]),
    ],
)
def test_only_listed_classes_pass(layer):
    with pytest.raises(InputError, match="can't restore"):
        KerasNetwork.from_dict(stored(layer))


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"configuration": "Sequential"}, "`configuration`"),
        ({"configuration": DENSE}, "`class_name`"),
        ({"weight_shapes": [[10**6, 10**6]]}, "the limit is"),
        ({"weight_shapes": [[-1]]}, "`weight_shapes`"),
        ({"output_activation": "relu"}, "`activation`"),
    ],
)
def test_a_malformed_description_is_refused(changes, named):
    with pytest.raises(InputError, match=named):
        KerasNetwork.from_dict(stored(DENSE, **changes))


def test_deep_nesting_is_refused():
    layer = DENSE
    for _ in range(2000):
        layer = [layer]
    with pytest.raises(InputError, match="nested"):
        KerasNetwork.from_dict(stored(layer))


def test_it_imports_no_tensorflow():
    code = (
        "import sys, broodnet.network.keras_network; sys.exit(bool({'keras', 'tensorflow'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

"""A user's own Keras network as plain data. Nothing here imports TensorFlow."""

import json
from collections.abc import Sequence

import numpy as np

from ..aliases import State
from ..arguments import one_of, whole_number
from ..errors import InputError
from .initializers import Shape
from .layers import Weight, as_shape
from .losses import Loss, as_loss
from .optimizers import Optimizer, as_optimizer
from .weighted import Weighted

MAX_NESTING = 64

_SPATIAL = """AveragePooling{n}D Conv{n}D Conv{n}DTranspose Cropping{n}D DepthwiseConv{n}D
    GlobalAveragePooling{n}D GlobalMaxPooling{n}D MaxPooling{n}D SeparableConv{n}D SpatialDropout{n}D
    UpSampling{n}D ZeroPadding{n}D """
_LAYERS = """Activation ActivityRegularization Add AdditiveAttention AlphaDropout Attention Average
    BatchNormalization Bidirectional CenterCrop Concatenate Dense Dot Dropout EinsumDense ELU Embedding
    Flatten GaussianDropout GaussianNoise GroupNormalization GroupQueryAttention GRU GRUCell Identity
    InputLayer LayerNormalization LeakyReLU LSTM LSTMCell Masking Maximum Minimum MultiHeadAttention Multiply
    Normalization Permute PReLU RandomBrightness RandomContrast RandomCrop RandomFlip RandomRotation
    RandomTranslation RandomZoom ReLU RepeatVector Rescaling Reshape Resizing RMSNormalization RNN SimpleRNN
    SimpleRNNCell Softmax StackedRNNCells Subtract TimeDistributed UnitNormalization """

# By module, the classes that numbers alone restore. Keras would also import modules and open files.
_ALLOWED = {
    module: set(names.split())
    for module, names in {
        None: "__ellipsis__ __keras_tensor__ __numpy__ __slice__ __tensor__ __tuple__",
        "keras": "DTypePolicy Sequential",
        "keras.constraints": "MaxNorm MinMaxNorm NonNeg UnitNorm",
        "keras.initializers": """Constant GlorotNormal GlorotUniform HeNormal HeUniform Identity
            IdentityInitializer LecunNormal LecunUniform Ones Orthogonal OrthogonalInitializer RandomNormal
            RandomUniform TruncatedNormal VarianceScaling Zeros""",
        "keras.layers": _LAYERS + "".join(_SPATIAL.format(n=n) for n in (1, 2, 3)),
        "keras.regularizers": "L1 L1L2 L2 OrthogonalRegularizer",
        "keras.src.models.functional": "Functional",
        "keras.src.ops.nn": "Elu Gelu LeakyRelu Relu Selu Sigmoid Silu Softplus",
        "keras.src.ops.numpy": """Abs Absolute Add Clip Concatenate Cos Divide Exp ExpandDims GetItem Log
            Log1p Matmul Max Maximum Mean Min Minimum Multiply Negative NotEqual Power Reshape Sin Sqrt Square
            Squeeze Stack Subtract Sum Tanh Transpose TrueDivide""",
    }.items()
}


def check_configuration(part: object, depth: int = 0) -> None:
    """Refuse whatever only code or another file could restore."""
    if depth > MAX_NESTING:
        raise InputError(f"The Keras `network` is nested more than {MAX_NESTING} deep. Flatten it.")
    if isinstance(part, dict):
        if "class_name" in part:
            _check_object(part)
        part = list(part.values())
    if isinstance(part, list | tuple):
        for each in part:
            check_configuration(each, depth + 1)


def _check_object(part: State) -> None:
    kind = str(part["class_name"])
    module = part.get("module")
    built_in = isinstance(module, str | None) and kind in _ALLOWED.get(module, ())
    if built_in and part.get("registered_name") in (None, kind):
        return
    options = part.get("config")
    name = options.get("name") if isinstance(options, dict) else options
    which = f"{kind} {name!r:.80}" if isinstance(name, str) else kind
    raise InputError(
        f"The Keras `network` holds {which}, which a model file can't restore from numbers alone. "
        "Use Keras' standard layers and activations in its place."
    )


class KerasNetwork(Weighted):
    """`configuration` is what `keras.saving.serialize_keras_object` gives for the model.

    `preset` holds, by position, the weights that training starts from as they are, such as pretrained ones.
    `loss` and `optimizer` are those that the model was compiled with, if it was.
    """

    def __init__(
        self,
        configuration: State,
        input_shape: Shape,
        units: int,
        output_activation: str,
        weight_shapes: Sequence[Shape],
        preset: dict[int, np.ndarray] | None = None,
        loss: Loss | State | str | None = None,
        optimizer: Optimizer | State | str | None = None,
    ) -> None:
        if not isinstance(configuration, dict) or "class_name" not in configuration:
            raise InputError("`configuration` does not describe a Keras model.")
        check_configuration(configuration)
        one_of(configuration["class_name"], "class_name", ("Sequential", "Functional"))
        # The form that it has after a save and a load.
        self.configuration = json.loads(json.dumps(configuration))
        self.input_shape = as_shape(input_shape, "shape")
        self.units = whole_number(units, "units")
        self.output_activation = one_of(output_activation, "activation", ("linear", "sigmoid", "softmax"))
        shapes = [tuple(whole_number(size, "weight_shapes") for size in shape) for shape in weight_shapes]
        super().__init__([Weight("weight", shape, "zeros") for shape in shapes])
        self.preset = preset or {}
        self.loss = None if loss is None else as_loss(loss)
        self.optimizer = None if optimizer is None else as_optimizer(optimizer)

    def to_dict(self) -> State:
        compiled = {"loss": self.loss, "optimizer": self.optimizer}
        return {
            "configuration": self.configuration,
            "input_shape": self.input_shape,
            "units": self.units,
            "output_activation": self.output_activation,
            "weight_shapes": [weight.shape for weight in self.weights],
            **{name: setting.to_dict() for name, setting in compiled.items() if setting},
        }

    @classmethod
    def from_dict(cls, state: State) -> "KerasNetwork":
        names = "configuration", "input_shape", "units", "output_activation", "weight_shapes"
        options = {name: state[name] for name in names}
        return cls(**options, loss=state.get("loss"), optimizer=state.get("optimizer"))

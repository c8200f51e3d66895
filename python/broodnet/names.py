"""What a script is told when it asks for one of Keras' names or options that broodnet lacks."""

import difflib
import sys
from collections.abc import Callable, Collection
from opcode import opmap
from typing import NoReturn

OTHER_NETWORKS = "Write any other network in Keras, and give it to `Classifier(network=...)`."
IN_KERAS = "For any other, go on in Keras with the model's `to_keras()`."

# Options that Keras has since renamed or replaced, and what does their job now.
_SUCCESSORS = {
    "nb_epoch": "epochs",
    "nb_epochs": "epochs",
    "output_dim": "units",
    "init": "kernel_initializer",
    "bias": "use_bias",
    "W_regularizer": "kernel_regularizer",
    "b_regularizer": "bias_regularizer",
    "p": "rate",
    "batch_input_shape": "input_shape",
    "input": "inputs",
    "output": "outputs",
    "epsilon": "min_delta",
}
_ADVICE = {
    "decay": "For a rate that falls, give `learning_rate` a schedule, such as `ExponentialDecay`.",
    "show_accuracy": 'Give `compile` the `metrics` "accuracy" instead.',
    "steps_per_epoch": "An epoch takes every row, so `batch_size` sets its steps.",
}
_LEAST_LIKENESS = 0.85  # of a slip of the pen; other options of Keras' come close to this


def option_remedy(name: str, known: Collection[str]) -> str:
    """What to write in place of an option that is not among the `known` ones; or nothing."""
    if _SUCCESSORS.get(name) in known:
        return f"Write `{_SUCCESSORS[name]}` instead."
    close = difflib.get_close_matches(name, known, n=1, cutoff=_LEAST_LIKENESS)
    return f"Did you mean `{close[0]}`?" if close else _ADVICE.get(name, "")


def refusal(module: str, name: str, advice: str) -> Exception:
    """The error for a module's `__getattr__` to raise."""
    # `from module import name` swaps an AttributeError's text for its own, while `hasattr` needs that class.
    asker = sys._getframe(1).f_back  # There is none where R asks.
    importing = asker and asker.f_code.co_code[asker.f_lasti] == opmap["IMPORT_FROM"]
    error = ImportError if importing else AttributeError
    return error(f"{module} has no {name!r}. {advice}")


def only(module: str, names: list[str], remedy: str = IN_KERAS) -> Callable[[str], NoReturn]:
    """A `__getattr__` for a module that has `names` and no more."""

    def refuse(name: str) -> NoReturn:
        raise refusal(module, name, f"It has {', '.join(names)}. {remedy}")

    return refuse

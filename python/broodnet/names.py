"""What a script is told when it asks for one of Keras' names that broodnet lacks."""

import sys
from collections.abc import Callable
from opcode import opmap
from typing import NoReturn

OTHER_NETWORKS = "Write any other network in Keras, and give it to `Classifier(network=...)`."
IN_KERAS = "For any other, go on in Keras with the model's `to_keras()`."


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

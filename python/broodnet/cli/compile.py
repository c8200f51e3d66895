"""broodnet compile"""

from argparse import Namespace

from ..compiling import cache_folder, require_cached
from ..engines.numba.machine import machine
from ..messages import note
from ..text.descent import descend
from ..text.hashing import find_features
from ..trees.walking import walk


def run(arguments: Namespace) -> None:
    for entry in machine(), descend, find_features, walk:
        require_cached(entry)
    note(f"The compiled code is in {cache_folder()}.")

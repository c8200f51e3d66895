"""broodnet upgrade"""

from argparse import Namespace

from ..messages import note
from ..old_pickles import upgrade_pickle
from .paths import check_outputs


def run(arguments: Namespace) -> None:
    check_outputs({"--out": arguments.out}, [arguments.pickle])
    upgrade_pickle(arguments.pickle, arguments.out)
    note(f"Wrote {arguments.out}, which pickle and joblib both open.")

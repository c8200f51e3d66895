"""Finding columns by name, though a reader may have respelled the header."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ..arguments import suggestion
from ..errors import InputError
from ..messages import listed, plural
from .values.keys import tidy


def loose_name(name: str) -> str:
    """What a header has in common with its respelling by R's read.csv: `2nd fare` and `X2nd.fare`."""
    dotted = re.sub(r"[\W_]", ".", re.sub(r"^X(?=[\d\W_])", "", tidy(name)))
    return re.sub(r"(?<![\d.])\.+(?=\w)", "", dotted).casefold()


def name_order(name: str) -> tuple[list[str], str]:
    """A sort key that survives that respelling, and puts x2 before x10."""
    pieces = re.split(r"([0-9]+)", loose_name(name))
    return [piece.zfill(20) if odd % 2 else piece for odd, piece in enumerate(pieces)], name


def made_unique(names: Sequence[str]) -> list[str]:
    """As pandas and R do it: the second `a` is `a.1`."""
    taken = set(names)
    repeats: Counter[str] = Counter()
    unique = []
    for name in names:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name}.{repeats[name]}"
        repeats.setdefault(name, 0)
        taken.add(new)
        unique.append(new)
    return unique


def find_columns(wanted: Sequence[str], names: Sequence[str], known: Collection[str] = ()) -> list[int]:
    """The position among `names` of each wanted column. Names in `known` stand only for themselves."""
    positions = {name: position for position, name in enumerate(names)}
    absent = [name for name in wanted if name not in positions]
    if absent:
        taken = {*known, *wanted}
        spare = [name for name in names if name not in taken]
        offered = defaultdict(list)
        seeking = defaultdict(list)
        for name in spare:
            offered[loose_name(name)].append(name)
        for name in sorted(taken.difference(names)):
            seeking[loose_name(name)].append(name)
        if lost := [name for name in absent if loose_name(name) not in offered]:
            raise InputError(
                f"The table lacks the {plural('column', len(lost))} {listed(lost, 10)}."
                f"{suggestion(lost[0], spare) or f' It has {listed(names, 10)}.'}"
            )
        for name in absent:
            found = offered[loose_name(name)]
            wanting = seeking[loose_name(name)]
            if len(found) > 1 or len(wanting) > 1:
                raise InputError(
                    f"Can't tell how the table's {listed(found)} and the expected {listed(wanting)} pair up. "
                    "Name the columns exactly as in training (in R, read with check.names = FALSE)."
                )
            positions[name] = positions[found[0]]
    return [positions[name] for name in wanted]


def column_named(names: Sequence[str], name: str, argument: str, known: Collection[str] = ()) -> int:
    """The position of the column that an argument names. None of `known` is taken for its respelling."""
    try:
        return find_columns([name], names, known)[0]
    except InputError as error:
        raise InputError(f"`{argument}` names no column. {error}") from None

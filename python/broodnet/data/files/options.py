"""The options of `read_table`, checked."""

import codecs
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...arguments import flag, one_of, suggestion
from ...errors import InputError, InputTypeError

_APPLIES_TO = {
    "header": ("text", "workbook"),
    "decimal": ("text", "workbook"),
    "separator": ("text",),
    "encoding": ("text",),
    "sheet": ("workbook",),
}


@dataclass(frozen=True)
class ReadOptions:
    text: Iterable[str] = ()
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _names_in(self.text))
        if self.header is not None:
            flag(self.header, "header")
        if self.decimal is not None:
            one_of(self.decimal, "decimal", (".", ","))
        mark = self.separator
        if mark is not None and not (
            isinstance(mark, str) and len(mark.encode()) == 1 and mark not in '"\r\n'
        ):
            raise InputError(f"`separator` must be one character, such as ';', not {mark!r}.")
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except (LookupError, TypeError):
            raise InputError(f"`encoding` must be a name such as 'cp949', not {self.encoding!r}.") from None

    @classmethod
    def of(cls, given: object) -> "ReadOptions":
        if given is None:
            return cls()
        if not isinstance(given, Mapping):
            raise InputTypeError(f"`reading` must map options of `read_table` to values, not be {given!r}.")
        known = ["text", *_APPLIES_TO]
        for name in given:
            if name not in known:
                raise InputError(f"`{name}` is not an option for reading a file.{suggestion(name, known)}")
        return cls(**given)

    def check_for(self, kind: str) -> None:
        for name, kinds in _APPLIES_TO.items():
            if getattr(self, name) is not None and kind not in kinds:
                raise InputError(f"`{name}` does not apply to a {kind} file. Leave it out.")


def _names_in(text: object) -> tuple[str, ...]:
    names = tuple(text) if isinstance(text, Iterable) and not isinstance(text, str) else (text,)
    if not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"`text` must hold names of columns, not {text!r}.")
    return names

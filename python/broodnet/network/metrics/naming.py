"""A metric's name in a fit's logs."""

from ...errors import InputError


def check_name(name: object) -> None:
    if not isinstance(name, str) or name in ("", "loss") or name.startswith("val_"):
        raise InputError(f'`name` must be text other than "loss" or "val_...", not {name!r}.')

"""What a Python has of the core's requirements. Standard library only: it must run where they are absent."""

import re
from importlib import metadata


def installed_versions(requirements: list[str]) -> list[dict[str, str | bool]]:
    """For each `name>=version`, the version that is installed, or "", and whether it will do."""
    rows: list[dict[str, str | bool]] = []
    for requirement in requirements:
        name, least = requirement.split(">=")
        try:
            installed = metadata.version(name)
        except metadata.PackageNotFoundError:
            installed = ""
        rows.append({"installed": installed, "met": _release(installed) >= _release(least)})
    return rows


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]

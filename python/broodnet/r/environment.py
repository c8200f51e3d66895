"""What a Python has of the core's requirements. It must run where they are absent."""

from importlib import metadata
from importlib.util import find_spec
from typing import TypedDict


class Finding(TypedDict):
    requirement: str
    installed: str
    met: bool


def installed_versions(requirements: list[str]) -> list[Finding]:
    """For each requirement that applies here, the installed version, or "", and whether it will do."""
    if find_spec("packaging") is None:
        # It is a requirement itself, and judges the others.
        return [Finding(requirement=line, installed="", met=False) for line in requirements]
    from packaging.requirements import Requirement

    findings = []
    for line in requirements:
        requirement = Requirement(line)
        if requirement.marker is None or requirement.marker.evaluate():
            installed = _version(requirement.name)
            met = bool(installed) and requirement.specifier.contains(installed, prereleases=True)
            findings.append(Finding(requirement=line, installed=installed, met=met))
    return findings


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""

"""The processor that code is compiled for: this one, or what NUMBA_CPU_NAME and NUMBA_CPU_FEATURES say."""

from typing import NamedTuple

from numba.core.registry import cpu_target


class Processor(NamedTuple):
    platform: str
    name: str
    features: str


def processor() -> Processor:
    return Processor(*cpu_target.target_context.codegen().magic_tuple())


def has_feature(name: str) -> bool:
    return f"+{name}" in processor().features.split(",")

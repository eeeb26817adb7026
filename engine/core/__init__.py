"""The compiled part of the engine, and the choice between its builds.

Most modules here are source for Cython. Python imports only the facades, the errors and the modules of
constants. A facade such as `chess` names the folders of a unit, and replaces itself with the compiled unit.
Each folder's `__init__.py` names what it exports. Nothing in this package is public.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

BUILD_VARIABLE = "COACHWHIP_CORE"


class BuildError(ImportError):
    """The build asked for does not exist, or cannot run on this processor."""


def _is_compiled(build: str, unit: str) -> bool:
    return find_spec(f"{__name__}.{build}.{unit}") is not None


def runnable_builds() -> list[str]:
    """The builds that this install has and that this processor can run, the fastest first."""
    if not _is_compiled("portable", "processor"):
        return []
    supported = import_module(f"{__name__}.portable.processor").supported_builds()
    return [build for build in supported if _is_compiled(build, "chess")]


def _choose_build() -> str:
    builds = runnable_builds()
    if not builds:
        raise BuildError("the core is not compiled for this Python and processor: run `pip install .` again")
    forced = os.environ.get(BUILD_VARIABLE, "").lower().removeprefix("x86-64-")
    if forced and forced not in builds:
        raise BuildError(f"{BUILD_VARIABLE} is {forced!r}, but only {' or '.join(builds)} can run here")
    return forced or builds[0]


BUILD = _choose_build()


def load_unit(facade: str) -> ModuleType:
    unit = facade.rpartition(".")[2]
    build = "v3" if BUILD == "avx512" and not _is_compiled(BUILD, unit) else BUILD
    return import_module(f"{__name__}.{'portable' if unit == 'processor' else build}.{unit}")

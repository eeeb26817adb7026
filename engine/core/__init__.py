"""The compiled part of the engine, and the choice between its builds.

Most modules here are source for Cython. Python imports only the facades, the errors and the modules of
constants. A facade such as `chess` names the folders of a unit, and replaces itself with the compiled unit.
Each folder's `__init__.py` names what it exports. Nothing in this package is public.
"""

import os
from importlib import import_module
from types import ModuleType

BUILD_VARIABLE = "COACHWHIP_CORE"


class BuildError(ImportError):
    """The build asked for does not exist, or cannot run on this processor."""


def runnable_builds() -> list[str]:
    """The builds that this processor can run, the fastest first."""
    fast = import_module(f"{__name__}.portable.processor").runs_v3()
    return ["v3", "portable"] if fast else ["portable"]


def _choose_build() -> str:
    builds = runnable_builds()
    forced = os.environ.get(BUILD_VARIABLE, "").lower().removeprefix("x86-64-")
    if forced and forced not in builds:
        raise BuildError(f"{BUILD_VARIABLE} is {forced!r}, but this processor runs {' or '.join(builds)}")
    return forced or builds[0]


BUILD = _choose_build()


def load_unit(facade: str) -> ModuleType:
    unit = facade.rpartition(".")[2]
    return import_module(f"{__name__}.{'portable' if unit == 'processor' else BUILD}.{unit}")

"""The program's name and version."""

from coachwhip.engine.core import BUILD
from coachwhip.engine.version import VERSION

NAME = f"Coachwhip {VERSION}"
AUTHOR = "The Coachwhip authors"
FULL_NAME = f"{NAME} ({'x86-64-v3' if BUILD == 'v3' else BUILD} core)"

"""The unit with the puzzles' inner loops."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .puzzles import *
else:
    sys.modules[__name__] = load_unit(__name__)

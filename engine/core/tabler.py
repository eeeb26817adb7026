"""The unit that makes the built-in endgame tables, and checks Syzygy's."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .tabling import *
else:
    sys.modules[__name__] = load_unit(__name__)

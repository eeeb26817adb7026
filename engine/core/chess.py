"""The unit that plays chess: the rules, notation, perft, the search and the tablebases."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .endings import *
    from .mate import *
    from .nnue import *
    from .notation import *
    from .pgn import *
    from .rules import *
    from .samples import *
    from .search import *
else:
    sys.modules[__name__] = load_unit(__name__)

"""The unit that fits the network."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .fit import *
else:
    sys.modules[__name__] = load_unit(__name__)

"""The unit that asks the processor which build it can run."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .features import runs_v3 as runs_v3
else:
    sys.modules[__name__] = load_unit(__name__)

"""The unit that asks the processor which build it can run."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .features import supported_builds as supported_builds
else:
    sys.modules[__name__] = load_unit(__name__)

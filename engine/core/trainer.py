"""The unit that fits the network."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .descent import Descent as Descent
    from .descent import bucket_table as bucket_table
    from .descent import input_table as input_table
    from .descent import shuffled as shuffled
else:
    sys.modules[__name__] = load_unit(__name__)

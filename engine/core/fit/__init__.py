"""Fitting the network."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .descent import Descent as Descent
    from .descent import bucket_table as bucket_table
    from .descent import input_table as input_table
    from .descent import shuffled as shuffled
    from .descent import threat_table as threat_table

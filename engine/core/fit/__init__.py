"""Fitting the network."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .adamw import Descent as Descent
    from .adamw import bucket_table as bucket_table
    from .adamw import input_table as input_table
    from .adamw import shuffled as shuffled

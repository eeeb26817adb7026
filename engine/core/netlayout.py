"""The types that the engine's network and the trainer share."""

# core: declarations

from typing import Annotated

import cython

Views = Annotated[list[list[cython.short]], 2, 64]  # by colour and its king's square

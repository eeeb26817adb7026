"""The network that evaluates positions."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .network import Network as Network

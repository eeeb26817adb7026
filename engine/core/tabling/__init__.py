"""Making and checking endgame tables. None of this is needed to play."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cityhash import city_crc_256 as city_crc_256
    from .cityhash import mix_words as mix_words
    from .pairing import Packer as Packer
    from .retrograde import Analysis as Analysis

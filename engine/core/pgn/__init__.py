"""The parts of reading and judging a recorded game that run for every move."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .plain import read_plain_moves as read_plain_moves
    from .plain import read_plain_tags as read_plain_tags
    from .record import all_sans as all_sans
    from .record import first_automatic_draw as first_automatic_draw
    from .record import lost_pieces as lost_pieces
    from .record import rewind as rewind
    from .record import san_at as san_at

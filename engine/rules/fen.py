"""What the core knows of FEN beside `Position` itself."""

from coachwhip.engine.core.chess import STARTING_FEN as STARTING_FEN
from coachwhip.engine.core.chess import dropped_castling as dropped_castling
from coachwhip.engine.core.chess import write_board as write_board

STARTING_BOARD_FEN = STARTING_FEN.split()[0]

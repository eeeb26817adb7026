"""Playing at a chosen rating. A weakened engine looks at less, overlooks moves and misjudges positions.

It opens as people do: from the table of openings for as long as its rating remembers, then by principles.
"""

import random
from bisect import bisect_right
from typing import NamedTuple

from coachwhip.engine.core.chess import SQUARE_NAMES, Move
from coachwhip.engine.core.rules.constants import KING, KNIGHT, PAWN, ROOK
from coachwhip.engine.lookup.openings import opening_moves
from coachwhip.engine.rules.position import Position


class Handicap(NamedTuple):
    nodes: int
    oversight: int  # see core/search/handicap.py
    misjudgement: int


# Spaced by tests/benchmarks/ladder.py. Between two rows each number is interpolated.
LEVELS = {
    400: Handicap(30, 355, 1260),
    600: Handicap(37, 266, 988),
    800: Handicap(44, 204, 793),
    1000: Handicap(55, 155, 640),
    1200: Handicap(71, 116, 522),
    1400: Handicap(104, 80, 417),
    1600: Handicap(169, 51, 328),
    1800: Handicap(273, 35, 264),
    2000: Handicap(443, 26, 214),
    2200: Handicap(705, 18, 173),
    2500: Handicap(1557, 11, 113),
}
MIN_ELO, MAX_ELO = min(LEVELS), max(LEVELS)

FEWEST_BOOK_PLIES = 2
ELO_A_BOOK_PLY = 125
PRINCIPLED_PLIES = 12
ODD_PAWN_SQUARES = ("a3", "a4", "b4", "f3", "g4", "h3", "h4")  # from White's side
HOME_RANKS = 0xFFFF_0000_0000_FFFF


def handicap(elo: int) -> Handicap:
    if not MIN_ELO <= elo <= MAX_ELO:
        raise ValueError(f"the rating must be from {MIN_ELO} to {MAX_ELO}, not {elo}")
    ratings = sorted(LEVELS)
    above = min(bisect_right(ratings, elo), len(ratings) - 1)
    weak, strong = LEVELS[ratings[above - 1]], LEVELS[ratings[above]]
    share = (elo - ratings[above - 1]) / (ratings[above] - ratings[above - 1])
    return Handicap(
        round(weak.nodes * (strong.nodes / weak.nodes) ** share),
        round(weak.oversight + share * (strong.oversight - weak.oversight)),
        round(weak.misjudgement + share * (strong.misjudgement - weak.misjudgement)),
    )


def book_plies(elo: int) -> int:
    return FEWEST_BOOK_PLIES + (elo - MIN_ELO) // ELO_A_BOOK_PLY


def _has_just_begun(position: Position) -> bool:
    """The men are counted too, since the FEN of an ending may say move 1. Castling moves two."""
    at_home = (position.occupied & HOME_RANKS).bit_count()
    return position.ply() < PRINCIPLED_PLIES and at_home >= 30 - position.ply()


def _is_eccentric(position: Position, move: Move) -> bool:
    """Whether, with no reason on the board, it moves a wing pawn, rook or king, or a piece aside or back."""
    us, origin, target = position.turn, move.from_square, move.to_square
    forcing = position.is_capture(move) or position.gives_check(move)
    if forcing or position.is_castling(move) or position.attackers(not us, origin):
        return False
    kind, seen = position.piece_type_at(origin), SQUARE_NAMES[target if us else target ^ 56]
    if kind == PAWN:
        after = position.copy(stack=False)
        after.push(move)
        chased = filter(None, map(after.piece_at, after.attacks(target)))
        return seen in ODD_PAWN_SQUARES and all(piece.color == us for piece in chased)
    return kind in (ROOK, KING) or seen[1] == "1" or (kind == KNIGHT and seen[0] in "ah")


def moves_considered(position: Position, moves: list[Move], elo: int) -> list[Move]:
    """Those of `moves` that a player of this rating looks at: one from the table, or the sensible ones."""
    known = opening_moves(position) if position.ply() < book_plies(elo) else {}
    if choices := [move for move in moves if move in known]:
        return random.SystemRandom().choices(choices, [known[move] for move in choices])
    if position.is_check() or not _has_just_begun(position):
        return moves
    return [move for move in moves if not _is_eccentric(position, move)] or moves

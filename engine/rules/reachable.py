"""Quick signs that a position, though it can be played, could not have come from the start of a game."""

from coachwhip.engine.core.chess import NotatedPosition
from coachwhip.engine.rules.bitboards import BB_DARK_SQUARES, BB_LIGHT_SQUARES, between, popcount


def has_possible_material(position: NotatedPosition, color: bool) -> bool:
    """Each piece beyond those at the start has cost a pawn."""
    at_start = (
        (position.pawns, 0),
        (position.knights, 2),
        (position.bishops & BB_LIGHT_SQUARES, 1),
        (position.bishops & BB_DARK_SQUARES, 1),
        (position.rooks, 2),
        (position.queens, 1),
    )
    ours = position.occupied_co[color]
    return sum(max(popcount(men & ours) - count, 0) for men, count in at_start) <= 8


def has_possible_checks(position: NotatedPosition) -> bool:
    """Whether one move could have given them."""
    checkers, king = list(position.checkers()), position.king(position.turn)
    if checkers and position.ep_square is not None:
        pawn = position.ep_square ^ 8
        uncovered = between(checkers[0], king) >> 2 * position.ep_square - pawn & 1
        return len(checkers) == 1 and (checkers[0] == pawn or bool(uncovered))
    if len(checkers) == 2:
        steppers = position.checkers() & (position.pawns | position.knights)
        return len(steppers) < 2 and not between(*checkers) >> king & 1
    return len(checkers) < 2

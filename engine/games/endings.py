"""How a game has ended, in words. The position judges that, and this names its judgement."""

from typing import NamedTuple

from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.rules.outcome import Termination
from coachwhip.engine.rules.position import Position

DRAW = "1/2-1/2"
HELPMATE_SEARCH = 20_000  # positions: enough for two kings behind locked pawns, and over in a blink
FREE_MOVES = 16  # a side with so many is not locked in

_WORDS = {
    Termination.CHECKMATE: ("checkmate", "{other} wins by checkmate"),
    Termination.STALEMATE: ("stalemate", "Draw by stalemate: {mover} has no move"),
    Termination.INSUFFICIENT_MATERIAL: (
        "insufficient_material",
        "Draw: neither side has the material to mate",
    ),
    Termination.SEVENTYFIVE_MOVES: ("fifty_moves", "Draw by the 75-move rule"),
    Termination.FIVEFOLD_REPETITION: ("repetition", "Draw by fivefold repetition"),
    Termination.FIFTY_MOVES: ("fifty_moves", "Draw by the fifty-move rule"),
    Termination.THREEFOLD_REPETITION: ("repetition", "Draw by threefold repetition"),
}


class Verdict(NamedTuple):
    result: str  # 1-0, 0-1, 1/2-1/2 or *
    termination: str
    explanation: str


def ending_of(position: Position) -> Verdict | None:
    """An ending that needs nobody's claim."""
    outcome = position.is_game_over() and position.outcome()
    if not outcome:
        return None
    name, words = _WORDS[outcome.termination]
    mover, other = COLOR_NAMES[position.turn], COLOR_NAMES[not position.turn]
    return Verdict(outcome.result(), name, words.format(mover=mover, other=other))


def claimable_draw(position: Position) -> Verdict | None:
    """A draw that stands on the board. One that needs another move is only for the mover to announce."""
    if position.is_repetition(3):
        return Verdict(DRAW, *_WORDS[Termination.THREEFOLD_REPETITION])
    return Verdict(DRAW, *_WORDS[Termination.FIFTY_MOVES]) if position.is_fifty_moves() else None


def could_mate(position: Position, color: bool) -> bool:
    """Whether any legal series of moves lets `color` mate. If there are too many to try, it is assumed."""
    waiting, seen = [position.copy(stack=False)], {position._key}
    while waiting and len(seen) < HELPMATE_SEARCH:
        current = waiting.pop()
        if current.has_insufficient_material(color):
            continue
        moves = current.legal_moves
        if len(moves) >= FREE_MOVES if current.turn == color else current.is_checkmate():
            return True
        for move in moves:
            current.push(move)
            if current._key not in seen:
                seen.add(current._key)
                waiting.append(current.copy(stack=False))
            current.pop()
    return bool(waiting)

"""Looks back into the moves that a position holds."""

import cython

if not cython.compiled:
    from ..notation.san import write_san
    from ..rules.baseposition import BasePosition
    from ..rules.constants import FIFTY_MOVES
    from ..rules.moveobject import inner_code
    from ..rules.types import BoardRef


def rewind(position: BasePosition, plies: cython.Py_ssize_t) -> None:
    """Takes back all moves but the first `plies`."""
    position.top = max(0, min(plies, position.top))


def san_at(position: BasePosition, index: cython.Py_ssize_t) -> str:
    """The move with this index in the history."""
    if not 0 <= index < position.top:
        raise IndexError(f"there is no move with index {index}")
    board: BoardRef = cython.address(position.plies[index].board)
    return write_san(board, inner_code(board, position.plies[index + 1].move, position.is_960))


def first_automatic_draw(position: BasePosition) -> int | None:
    """The first ply before the last at which a fifth repetition or 75 moves had ended the game."""
    ply: cython.Py_ssize_t
    back: cython.Py_ssize_t
    for ply in range(position.top):
        board: BoardRef = cython.address(position.plies[ply].board)
        seen: cython.int = 1
        for back in range(2, min(ply, board.halfmove_clock) + 1, 2):
            seen += position.plies[ply - back].board.key == board.key
        if seen >= 5 or 2 * board.halfmove_clock >= 3 * FIFTY_MOVES:
            return ply
    return None

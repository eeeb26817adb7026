"""Looks back into the moves that a position holds."""

from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from ..notation.san import ascii_text, write_san
    from ..position.gameover import SEVENTYFIVE_MOVES, GameOverQueries
    from ..rules.attacks import bit, piece_attacks
    from ..rules.baseposition import BasePosition
    from ..rules.board import kind_at, men, occupancy, origin_of, special_of, target_of
    from ..rules.constants import BLACK, KIND_SLOTS, PAWN, WHITE
    from ..rules.moveobject import inner_code
    from ..rules.types import Bitboard, BoardRef, Color, MoveCode
    from .types import LostLetters

KNOWN_SANS = cython.declare(list[Any], [None] * ((KIND_SLOTS + 8) << 8))


def rewind(position: BasePosition, plies: cython.Py_ssize_t) -> None:
    """Takes back all moves but the first `plies`."""
    position.top = max(0, min(plies, position.top))


@cython.cfunc
def written_move(position: BasePosition, index: cython.Py_ssize_t) -> str:
    board: BoardRef = cython.address(position.plies[index].board)
    return write_san(board, inner_code(board, position.plies[index + 1].move, position.is_960))


@cython.cfunc
def san_slot(board: BoardRef, move: MoveCode, checks: cython.bint) -> cython.int:
    """A number for all that the SAN of an ordinary move says, or -1 if it may say more."""
    origin, target = origin_of(move), target_of(move)
    kind = kind_at(board, origin)
    if special_of(move) or board.colors[board.turn] & bit(target) or origin == target:
        return -1
    if kind != PAWN and piece_attacks(kind, target, occupancy(board)) & men(board, kind, board.turn) != bit(
        origin
    ):
        return -1
    mover: cython.int = KIND_SLOTS + (origin & 7) if kind == PAWN else kind
    return mover << 8 | target << 2 | (board.squares[target] != 0) << 1 | checks


def san_at(position: BasePosition, index: cython.Py_ssize_t) -> str:
    """The move with this index in the history."""
    if not 0 <= index < position.top:
        raise IndexError(f"there is no move with index {index}")
    return written_move(position, index)


def all_sans(position: BasePosition) -> list[str]:
    """The moves made. Only the last can be a mate, and most of the others have been written before."""
    found = []
    index: cython.Py_ssize_t
    for index in range(position.top):
        board: BoardRef = cython.address(position.plies[index].board)
        slot = san_slot(board, position.plies[index + 1].move, position.plies[index + 1].board.checkers != 0)
        if slot < 0 or index == position.top - 1:
            found.append(written_move(position, index))
            continue
        if KNOWN_SANS[slot] is None:
            KNOWN_SANS[slot] = written_move(position, index)
        found.append(KNOWN_SANS[slot])
    return found


def lost_pieces(position: BasePosition, white: cython.bint) -> str:
    """The symbols of the pieces that a side has lost, in order."""
    color: Color = WHITE if white else BLACK
    symbols: cython.p_char = b"  pPnNbBrRqQkK"
    letters = cython.declare(LostLetters)
    count: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(position.top):
        board: BoardRef = cython.address(position.plies[index].board)
        gone: Bitboard = board.colors[color] & ~position.plies[index + 1].board.colors[color]
        if board.turn != color and gone:
            letters[count] = symbols[board.squares[lowest_bit(gone)]]
            count += 1
    return ascii_text(letters, count)


def first_automatic_draw(position: GameOverQueries) -> int | None:
    """The first ply before the last at which a fifth repetition or 75 moves had ended the game."""
    ply: cython.Py_ssize_t
    for ply in range(position.top):
        board: BoardRef = cython.address(position.plies[ply].board)
        if board.halfmove_clock < 16:  # the plies that five occurrences need
            continue
        if board.halfmove_clock >= SEVENTYFIVE_MOVES or position._occurrences(board, ply) >= 5:
            return ply
    return None

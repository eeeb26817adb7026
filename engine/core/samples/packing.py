"""Turns a teacher's lines of play into training samples."""

import cython

from coachwhip.engine.core.rules.errors import IllegalMoveError

if not cython.compiled:
    from ..intrinsics import lowest_bit, memset, popcount
    from ..rules.baseposition import BasePosition
    from ..rules.board import is_dead, is_noisy, occupancy
    from ..rules.constants import NO_MOVE, NOISY_MOVES
    from ..rules.exchange import see_at_least
    from ..rules.makemove import make_move
    from ..rules.movegen import generate, has_legal_move
    from ..rules.moveobject import Move, inner_code
    from ..rules.types import Board, BoardRef, MoveBuffer
    from .types import SAMPLE_MEN, Sample, SampleRef


@cython.cfunc
@cython.nogil
def is_worth_learning(board: BoardRef) -> cython.bint:
    """Whether a static score can be right here: the game goes on, and no check or winning capture is on."""
    moves = cython.declare(MoveBuffer)
    if (
        board.checkers
        or is_dead(board)
        or not has_legal_move(board)
        or popcount(occupancy(board)) > SAMPLE_MEN
    ):
        return False
    for index in range(generate(board, NOISY_MOVES, moves)):
        if see_at_least(board, moves[index], 1):
            return False
    return True


@cython.cfunc
@cython.nogil
def pack_sample(
    sample: SampleRef, board: BoardRef, score: cython.int, starts_family: cython.bint
) -> cython.void:
    memset(sample, 0, cython.sizeof(Sample))
    sample.occupied, sample.turn = occupancy(board), board.turn
    sample.score, sample.starts_family = score, starts_family
    rest = sample.occupied
    for index in range(popcount(rest)):
        sample.pieces[index // 2] |= board.squares[lowest_bit(rest)] << 4 * (index & 1)
        rest &= rest - 1


def sample_of_line(
    position: BasePosition, line: list[Move], score: cython.short, starts_family: bool
) -> bytes:
    """The first position of the line that is at rest and is left by a quiet move or none. Else empty."""
    board, child = cython.declare(Board, position.current()[0]), cython.declare(Board)
    here: BoardRef = cython.address(board)
    ply: cython.int = 0
    move: Move
    for move in line:
        code = inner_code(here, move.code, position.is_960)
        if code == NO_MOVE:
            raise IllegalMoveError(f"the line {' '.join(map(str, line))} is illegal in {position.fen()}")
        make_move(cython.address(child), here, code)
        if ply and not is_noisy(here, code) and not child.checkers and is_worth_learning(here):
            break
        board, ply = child, ply + 1
    if ply == 0 or not is_worth_learning(here):
        return b""
    sample = cython.declare(Sample)
    pack_sample(cython.address(sample), here, -score if ply & 1 else score, starts_family)
    return bytes(cython.cast(cython.p_char, cython.address(sample))[: cython.sizeof(Sample)])

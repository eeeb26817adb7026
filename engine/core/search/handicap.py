"""How a weakened engine errs: as a person does, by missing moves and misjudging positions.

Both depend only on the position or move and on a seed that lasts for one search, so what is overlooked once
stays overlooked at every depth of that search. The engine then plays the best move that it sees.
"""

import cython

if not cython.compiled:
    from ..rules.board import is_noisy, origin_of, target_of
    from ..rules.constants import WHITE
    from ..rules.types import BoardRef, MoveCode, Score
    from ..splitmix import scramble
    from .tunables import (
        OVERSIGHT_BACKWARDS,
        OVERSIGHT_LONG,
        OVERSIGHT_LONG_SQUARES,
        OVERSIGHT_NOISY,
        OVERSIGHT_QUIET,
    )
    from .types import FrameRef, WorkerRef


@cython.cfunc
@cython.nogil
def overlooks(worker: WorkerRef, frame: FrameRef, move: MoveCode) -> cython.bint:
    """People miss quiet, long and backward moves most, and more the further ahead. Not so a recapture."""
    board: BoardRef = cython.address(frame.board)
    origin, target = origin_of(move), target_of(move)
    if board.checkers or (frame[-1].move and target == target_of(frame[-1].move)):
        return False
    north, east = (target >> 3) - (origin >> 3), (target & 7) - (origin & 7)
    obscurity: cython.int = OVERSIGHT_NOISY if is_noisy(board, move) else OVERSIGHT_QUIET
    if (north if board.turn == WHITE else -north) < 0:
        obscurity += OVERSIGHT_BACKWARDS
    if max(abs(north), abs(east)) >= OVERSIGHT_LONG_SQUARES:
        obscurity += OVERSIGHT_LONG
    chance: cython.int = scramble(worker.human_seed + move) % 1000
    return chance < worker.oversight * obscurity * frame.ply


@cython.cfunc
@cython.nogil
def misjudgement_of(worker: WorkerRef, board: BoardRef) -> Score:
    """An error of up to `misjudgement` either way, small ones being the likeliest."""
    dice = scramble(worker.human_seed ^ board.key)
    spread: Score = cython.cast(Score, dice & 255) - cython.cast(Score, dice >> 8 & 255)
    return worker.misjudgement * spread // 256

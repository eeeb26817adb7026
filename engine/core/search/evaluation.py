"""The static score of a position, as the search uses it."""

import cython

if not cython.compiled:
    from ..endings.bareking import hunt_bare_king, is_bare_king_hunt
    from ..endings.knowledge import small_score, within_reach
    from ..endings.small import is_small
    from ..nnue.layers import network_score
    from ..nnue.shape import MAX_NETWORK_SCORE
    from ..rules.constants import FIFTY_MOVES, LEAST_WIN
    from ..rules.types import BoardRef, Score
    from .correction import correction_for
    from .handicap import misjudgement_of
    from .recall import recalled_distance
    from .tunables import FADE_PLIES
    from .types import FrameRef, WorkerRef


@cython.cfunc
@cython.nogil
@cython.inline
def evaluate(worker: WorkerRef, frame: FrameRef) -> Score:
    """The score for the side to move."""
    board: BoardRef = cython.address(frame.board)
    if worker.small_tables and is_small(board):
        return small_score(board, recalled_distance(worker, board))
    if is_bare_king_hunt(board):
        return hunt_bare_king(board)
    score = network_score(cython.address(worker.evaluator), frame.ply)
    if worker.witness_room:
        worker.witness_room -= 1
        worker.witnessed[worker.witness_room].board = frame.board
        worker.witnessed[worker.witness_room].score = score
    return max(-MAX_NETWORK_SCORE, min(score, MAX_NETWORK_SCORE))


@cython.cfunc
@cython.nogil
@cython.inline
def corrected(worker: WorkerRef, frame: FrameRef, raw: Score) -> Score:
    """The evaluation, faded as the fifty-move rule nears and corrected by what searches have found."""
    if abs(raw) > MAX_NETWORK_SCORE:
        return raw  # either would drown the small steps by which a bare king is hunted
    score: Score = raw * (FADE_PLIES - min(frame.board.halfmove_clock, FIFTY_MOVES)) // FADE_PLIES
    score += correction_for(worker, frame)
    if worker.misjudgement:
        score += misjudgement_of(worker, cython.address(frame.board))
    if worker.small_tables:
        score = within_reach(cython.address(frame.board), score)
    return max(1 - LEAST_WIN, min(score, LEAST_WIN - 1))


@cython.cfunc
@cython.nogil
def horizon_score(worker: WorkerRef, frame: FrameRef) -> Score:
    """The score where no frame is left to search on."""
    return 0 if frame.board.checkers else corrected(worker, frame, evaluate(worker, frame))

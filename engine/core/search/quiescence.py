"""The search past the horizon: captures and escapes from check, until the position is quiet."""

import cython

if not cython.compiled:
    from ..rules.board import checks_directly, is_noisy
    from ..rules.constants import LEAST_WIN, LOWER_BOUND, MATE, MAX_PLY, NO_MOVE, NO_SCORE, UPPER_BOUND
    from ..rules.exchange import gain_of, see_at_least
    from ..rules.types import BoardRef, MoveCode, Score
    from .evaluation import corrected, evaluate, horizon_score
    from .handicap import overlooks
    from .history import learn_from_static
    from .line import can_repeat, extend_pv, is_drawn, is_proven, play, prefetch_entry
    from .picker import next_move, start_picking
    from .table import probe_table, settles, shift_win, store
    from .tunables import (
        GAIN_PERCENT,
        HORIZON_SWING_PERCENT,
        QUIESCENCE_FUTILITY_MARGIN,
        QUIESCENCE_MAX_MOVES,
        QUIESCENCE_TRUST_PERCENT,
    )
    from .types import BAD_NOISY, FrameRef, PickerRef, TableEntry, WorkerRef


@cython.cfunc
@cython.nogil
@cython.inline
def tempered(score: Score, beta: Score) -> Score:
    """So shallow a look earns only part of what it found beyond beta."""
    if score <= beta or is_proven(score) or is_proven(beta):
        return score
    return beta + (score - beta) * QUIESCENCE_TRUST_PERCENT // 100


@cython.cfunc
@cython.nogil
def quiesce(worker: WorkerRef, frame: FrameRef, alpha: Score, beta: Score, is_pv: cython.bint) -> Score:
    """As `search`, but the side to move may stand on the evaluation unless it is in check."""
    board: BoardRef = cython.address(frame.board)
    frame.pv_length = 0
    worker.selective_depth = max(worker.selective_depth, frame.ply)
    if worker.stopped or is_drawn(worker, frame) or (beta <= 0 and not is_pv and can_repeat(frame)):
        return 0
    if frame.ply >= MAX_PLY:
        return horizon_score(worker, frame)

    tt = cython.declare(TableEntry)
    found: cython.pointer[TableEntry] = cython.address(tt)
    probe_table(worker.table, board, frame.ply, found)
    if not is_pv and settles(found, beta):
        return found.score

    raw: Score = NO_SCORE
    best: Score = frame.ply - MATE
    frame.static = NO_SCORE
    if not board.checkers:
        raw = evaluate(worker, frame) if found.static == NO_SCORE else found.static
        frame.static = corrected(worker, frame, raw)
        if frame[-1].static != NO_SCORE:
            swing: Score = (frame.static + frame[-1].static) * HORIZON_SWING_PERCENT // 100
            learn_from_static(worker, cython.address(frame[-1]), swing)
        best = found.score if settles(found, frame.static) and not is_proven(found.score) else frame.static
        if best >= beta:
            if found.depth < 0:
                store(worker.table, found, board.key, NO_MOVE, best, raw, 0, LOWER_BOUND)
            return tempered(best, beta)
        alpha = max(alpha, best)

    picker: PickerRef = cython.address(frame.pickers[0])
    useful: cython.bint = board.checkers != 0 or is_noisy(board, found.move)
    start_picking(picker, found.move if useful else NO_MOVE, NO_MOVE, not board.checkers)
    best_move: MoveCode = NO_MOVE
    tried: cython.int = 0
    while best < beta:
        move = next_move(picker, worker, frame)
        if move == NO_MOVE:
            break
        prefetch_entry(worker, board, move)
        if best > -LEAST_WIN:
            if picker.stage == BAD_NOISY or tried >= QUIESCENCE_MAX_MOVES or not is_noisy(board, move):
                break
            hope: Score = frame.static + QUIESCENCE_FUTILITY_MARGIN
            if hope <= alpha and not see_at_least(board, move, 1):
                best = max(best, hope)
                continue
            hope += gain_of(board, move) * GAIN_PERCENT // 100
            if hope <= alpha and not checks_directly(board, move):
                best = max(best, hope)
                continue
            if worker.oversight and overlooks(worker, frame, move):
                continue
        tried += 1
        score = -quiesce(worker, play(worker, frame, move), -beta, -alpha, is_pv)
        if worker.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if is_pv:
                extend_pv(frame, move)
        picker.skip_quiets |= best > -LEAST_WIN

    best = tempered(best, beta)
    bound = LOWER_BOUND if best >= beta else UPPER_BOUND
    store(worker.table, found, board.key, best_move, shift_win(best, frame.ply), raw, 0, bound)
    return best

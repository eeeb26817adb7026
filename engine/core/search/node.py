"""The steps of a node that search nothing: before its moves are tried, and after."""

import cython

if not cython.compiled:
    from ..endings.syzygy import may_be_in_tables, probe_result
    from ..rules.board import is_noisy
    from ..rules.constants import (
        EXACT_BOUND,
        LOWER_BOUND,
        MATE,
        MAX_DEPTH,
        MAX_PLY,
        NO_MOVE,
        NO_SCORE,
        NOT_IN_TABLES,
        TABLEBASE_WIN,
        UPPER_BOUND,
    )
    from ..rules.types import Depth, MoveCode, Score
    from .correction import correction_for, learn_correction
    from .evaluation import corrected, evaluate, horizon_score
    from .history import (
        credit_move,
        history_bonus,
        learn_from_cutoff,
        learn_from_static,
        plays_quietly,
    )
    from .line import can_repeat, extend_pv, is_drawn, is_proven
    from .table import probe_table, settles, shift_win, store
    from .tunables import (
        HINDSIGHT_DEEPER_REDUCTION,
        HINDSIGHT_DEEPER_SWING,
        HINDSIGHT_SHALLOWER_SWING,
        REFUTATION_CUT_NODE_PERCENT,
        REFUTATION_LATE_MOVES,
        REFUTATION_LATE_PERCENT,
        REFUTATION_SURPRISE_MARGIN,
        REFUTATION_SURPRISE_PERCENT,
        SETTLED_MAX_DEPTH,
        SETTLED_MIN_DEPTH,
        TABLE_CUTOFF_PERCENT,
        TABLE_TRUST_CLOCK,
        TABLEBASE_DEPTH_BONUS,
    )
    from .types import REMEMBERED_MOVES, FrameRef, NodeRef


@cython.cfunc
@cython.nogil
@cython.inline
def line_ends(node: NodeRef) -> cython.bint:
    """A draw, the last frame, or a window that not even the fastest mate from here could enter."""
    frame = node.frame
    node.best = 0
    if frame.ply == 0:
        return False
    if node.worker.stopped or is_drawn(node.worker, frame):
        return True
    if node.beta <= 0 and not node.is_pv and not node.excluded and can_repeat(frame):
        return True
    if frame.ply >= MAX_PLY:
        node.best = horizon_score(node.worker, frame)
        return True
    node.best = max(node.alpha, frame.ply - MATE)
    return node.best >= min(node.beta, MATE - frame.ply - 1)


@cython.cfunc
@cython.nogil
@cython.inline
def table_decides(node: NodeRef) -> cython.bint:
    """Never on the principal variation, which would be cut short."""
    found = cython.address(node.tt)
    probe_table(node.worker.table, node.board, node.frame.ply, found)
    found.was_pv |= node.is_pv
    if node.frame.ply == 0:
        found.move = node.worker.root_moves[0]
    if node.is_pv or node.excluded or found.depth < node.depth or not settles(found, node.beta):
        return False
    if found.score >= node.beta and found.move != NO_MOVE and not is_noisy(node.board, found.move):
        credit_move(
            node.worker, node.frame, found.move, history_bonus(node.depth) * TABLE_CUTOFF_PERCENT // 100
        )
    node.best = found.score
    return node.board.halfmove_clock < TABLE_TRUST_CLOCK


@cython.cfunc
@cython.nogil
def tablebase_decides(node: NodeRef) -> cython.bint:
    """Asked only just after a capture or pawn move, where the fifty-move rule is as the tables assume.

    A win is only a lower bound, as there may be a mate to find. A loss is an upper one.
    """
    worker, ply = node.worker, node.frame.ply
    if (
        ply == 0
        or node.excluded
        or node.board.halfmove_clock
        or not may_be_in_tables(worker.endings, node.board)
    ):
        return False
    result = probe_result(worker.endings, node.board)
    if result == NOT_IN_TABLES:
        return False
    worker.tablebase_hits += 1
    node.best = TABLEBASE_WIN - ply if result == 2 else ply - TABLEBASE_WIN if result == -2 else result
    bound: cython.int = LOWER_BOUND if result == 2 else UPPER_BOUND if result == -2 else EXACT_BOUND
    if (bound == LOWER_BOUND and node.best < node.beta) or (bound == UPPER_BOUND and node.best > node.alpha):
        node.floor = node.best if bound == LOWER_BOUND else node.floor
        node.ceiling = node.best if bound == UPPER_BOUND else node.ceiling
        return False
    node.raw_static = NO_SCORE
    remember(node, NO_MOVE, min(node.depth + TABLEBASE_DEPTH_BONUS, MAX_DEPTH), bound)
    return True


@cython.cfunc
@cython.nogil
@cython.inline
def assess(node: NodeRef) -> cython.void:
    """Sets the static score, the best estimate of the real one, and whether it rose since our last turn."""
    frame, found = node.frame, cython.address(node.tt)
    frame[1].killer = NO_MOVE
    frame[2].cutoffs = 0
    if node.board.checkers:
        node.raw_static = node.estimate = frame.static = NO_SCORE
        node.improving, node.complexity = False, 0
        return
    node.raw_static = evaluate(node.worker, frame) if found.static == NO_SCORE else found.static
    if found.depth < 0 and not node.excluded:
        store(node.worker.table, found, node.board.key, NO_MOVE, NO_SCORE, node.raw_static, 0, 0)
    frame.static = corrected(node.worker, frame, node.raw_static)
    node.complexity = abs(correction_for(node.worker, frame))
    node.estimate = (
        found.score if settles(found, frame.static) and not is_proven(found.score) else frame.static
    )
    earlier: Score = frame[-4].static if frame[-2].static == NO_SCORE else frame[-2].static
    node.improving = earlier == NO_SCORE or frame.static > earlier


@cython.cfunc
@cython.nogil
@cython.inline
def hindsight(node: NodeRef) -> cython.void:
    """The static scores before and after it tell how good the move was, and if it deserved its reduction."""
    parent: FrameRef = cython.address(node.frame[-1])
    if node.excluded or node.frame.static == NO_SCORE or parent.static == NO_SCORE:
        return
    swing: Score = node.frame.static + parent.static
    learn_from_static(node.worker, parent, swing)
    if parent.reduction >= HINDSIGHT_DEEPER_REDUCTION and swing < HINDSIGHT_DEEPER_SWING:
        node.depth += 1
    elif parent.reduction > 0 and node.depth > 1 and swing > HINDSIGHT_SHALLOWER_SWING:
        node.depth -= 1


@cython.cfunc
@cython.nogil
def is_root_move(node: NodeRef, move: MoveCode) -> cython.bint:
    for index in range(node.worker.root_move_count):
        if node.worker.root_moves[index] == move:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.inline
def record(node: NodeRef, move: MoveCode, score: Score) -> cython.void:
    node.best = max(node.best, score)
    if score > node.alpha:
        node.alpha, node.best_move = score, move
        if node.is_pv:
            extend_pv(node.frame, move)
        if node.frame.ply == 0:
            node.worker.root_score = score
        elif score < node.beta and not is_proven(score):
            node.depth -= SETTLED_MIN_DEPTH <= node.depth <= SETTLED_MAX_DEPTH
    elif node.failed_count < REMEMBERED_MOVES:
        node.failed[node.failed_count] = move
        node.failed_count += 1


@cython.cfunc
@cython.nogil
@cython.inline
def remember(node: NodeRef, move: MoveCode, depth: Depth, bound: cython.int) -> cython.void:
    score = shift_win(node.best, node.frame.ply)
    store(
        node.worker.table,
        cython.address(node.tt),
        node.board.key,
        move,
        score,
        node.raw_static,
        depth,
        bound,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def conclude(node: NodeRef) -> Score:
    """Scores a position without moves, and lets the histories and the table learn from the others."""
    frame = node.frame
    if node.moves_seen == 0:
        return node.alpha if node.excluded else frame.ply - MATE if node.board.checkers else 0
    node.best = max(node.floor, min(node.best, node.ceiling))
    bound: cython.int = UPPER_BOUND if node.best_move == NO_MOVE else EXACT_BOUND
    if node.best >= node.beta and node.best_move != NO_MOVE:
        bound = LOWER_BOUND
        frame.cutoffs += 1
        if frame.ply and not is_proven(node.best) and not is_proven(node.beta):
            # The shallower the search, the less of its surplus is believed.
            node.best = (node.best * node.depth + node.beta) // (node.depth + 1)
        learn_from_cutoff(node)
    elif bound == UPPER_BOUND:
        credit_refutation(node, cython.address(frame[-1]))
    if node.excluded:
        return node.best
    remember(node, node.best_move, node.depth, bound)
    tactical: cython.bint = node.board.checkers or (node.best_move and is_noisy(node.board, node.best_move))
    if not tactical and bound & (LOWER_BOUND if node.best > frame.static else UPPER_BOUND):
        learn_correction(node)
    return node.best


@cython.cfunc
@cython.nogil
@cython.inline
def credit_refutation(node: NodeRef, parent: FrameRef) -> cython.void:
    """We have no answer to the opponent's last move. That counts where one was to be expected."""
    percent: cython.int = REFUTATION_CUT_NODE_PERCENT if node.cut_node else 0
    if node.frame.static != NO_SCORE and node.best < node.frame.static - REFUTATION_SURPRISE_MARGIN:
        percent += REFUTATION_SURPRISE_PERCENT
    if parent.move_number > REFUTATION_LATE_MOVES:
        percent += REFUTATION_LATE_PERCENT
    if percent and plays_quietly(parent):
        credit_move(node.worker, parent, parent.move, history_bonus(node.depth) * percent // 100)

"""How deep a move is searched: not at all, reduced or extended."""

import math

import cython

if not cython.compiled:
    from ..rules.board import checks_directly, has_pieces, is_noisy
    from ..rules.constants import LEAST_WIN, LOWER_BOUND, NO_MOVE
    from ..rules.exchange import gain_of, see_at_least
    from ..rules.types import Depth, MoveCode, Score
    from .handicap import overlooks
    from .line import is_proven
    from .tunables import (
        DOUBLE_EXTENSION_MARGIN,
        EASY_CHILDREN_CUTOFFS,
        EXTENSION_REACH,
        FUTILITY_BASE,
        FUTILITY_HISTORY_DIVISOR,
        FUTILITY_MARGIN,
        FUTILITY_MAX_DEPTH,
        GAIN_PERCENT,
        HISTORY_PRUNING_MARGIN,
        HISTORY_PRUNING_MAX_DEPTH,
        LATE_MOVE_BASE,
        LATE_MOVE_IMPROVING_PERCENT,
        LATE_MOVE_PERCENT,
        LOW_DEPTH_SINGULAR_MARGIN,
        NEGATIVE_EXTENSION,
        NOISY_EXCHANGE_MARGIN,
        NOISY_FUTILITY_MARGIN,
        NOISY_FUTILITY_MAX_DEPTH,
        NOISY_HISTORY_DIVISOR,
        NOISY_REDUCTION_BASE,
        NOISY_REDUCTION_SLOPE,
        QUIET_EXCHANGE_MARGIN,
        QUIET_HISTORY_DIVISOR,
        QUIET_REDUCTION_BASE,
        QUIET_REDUCTION_SLOPE,
        REDUCTION_AFTER_BEST_MOVE,
        REDUCTION_AT_CUT_NODE,
        REDUCTION_EASY_CHILDREN,
        REDUCTION_LESS_FOR_CHECK,
        REDUCTION_LESS_FOR_COMPLEXITY,
        REDUCTION_LESS_FOR_DEEP_ENTRY,
        REDUCTION_LESS_ON_PV,
        REDUCTION_NOISY_TABLE_MOVE,
        REDUCTION_NOT_IMPROVING,
        REDUCTION_UNIT,
        SINGULAR_MIN_DEPTH,
        SINGULAR_TABLE_SLACK,
        TRIPLE_EXTENSION_MARGIN,
    )
    from .types import GOOD_NOISY, NodeRef, PickerRef, Reductions

REDUCTIONS = cython.declare(Reductions)


def fill_reductions() -> None:
    logarithms = [math.log(max(count, 1)) for count in range(64)]
    depth: cython.int
    number: cython.int
    for depth in range(64):
        for number in range(64):
            lateness: cython.double = logarithms[depth] * logarithms[number]
            REDUCTIONS[0][depth][number] = QUIET_REDUCTION_BASE + cython.cast(
                cython.int, QUIET_REDUCTION_SLOPE * lateness
            )
            REDUCTIONS[1][depth][number] = NOISY_REDUCTION_BASE + cython.cast(
                cython.int, NOISY_REDUCTION_SLOPE * lateness
            )


@cython.cfunc
@cython.nogil
@cython.inline
def plain_reduction(node: NodeRef, noisy: cython.bint, history: cython.int) -> cython.int:
    """In 1024ths of a ply: more for late moves, less for those with a good history."""
    credit: cython.int = history // NOISY_HISTORY_DIVISOR if noisy else history // QUIET_HISTORY_DIVISOR
    return REDUCTIONS[noisy][min(node.depth, 63)][min(node.moves_seen, 63)] - credit


@cython.cfunc
@cython.nogil
@cython.inline
def late_move_reduction(node: NodeRef, noisy: cython.bint, history: cython.int) -> Depth:
    """The plies to take off the move that has just been played."""
    reduction = plain_reduction(node, noisy, history) - REDUCTION_LESS_FOR_COMPLEXITY * node.complexity
    if node.best_move != NO_MOVE:
        reduction += REDUCTION_AFTER_BEST_MOVE
    if node.cut_node:
        reduction += REDUCTION_AT_CUT_NODE
    if not node.improving:
        reduction += REDUCTION_NOT_IMPROVING
    if not noisy and node.tt.move != NO_MOVE and is_noisy(node.board, node.tt.move):
        reduction += REDUCTION_NOISY_TABLE_MOVE
    if node.frame[1].cutoffs > EASY_CHILDREN_CUTOFFS:
        reduction += REDUCTION_EASY_CHILDREN
    if node.tt.was_pv:
        reduction -= REDUCTION_LESS_ON_PV
    if node.tt.depth >= node.depth:
        reduction -= REDUCTION_LESS_FOR_DEEP_ENTRY
    if node.frame[1].board.checkers:
        reduction -= REDUCTION_LESS_FOR_CHECK
    return reduction // REDUCTION_UNIT


@cython.cfunc
@cython.nogil
@cython.inline
def may_extend(node: NodeRef) -> cython.bint:
    """Extensions end at some distance from the root, so that no line grows without bound."""
    return 0 < node.frame.ply < EXTENSION_REACH * node.worker.root_depth


@cython.cfunc
@cython.nogil
@cython.inline
def may_be_singular(node: NodeRef, move: MoveCode) -> cython.bint:
    found = cython.address(node.tt)
    if move != found.move or node.depth < SINGULAR_MIN_DEPTH or not may_extend(node):
        return False
    trusted: cython.bint = found.bound & LOWER_BOUND and found.depth >= node.depth - SINGULAR_TABLE_SLACK
    return trusted and not node.excluded and not is_proven(found.score)


@cython.cfunc
@cython.nogil
@cython.inline
def singular_extension(node: NodeRef, move: MoveCode, shortfall: Score) -> Depth:
    """The plies to add to the table's move, if the best other one falls this far short of the bar."""
    if shortfall <= 0:
        return -NEGATIVE_EXTENSION if node.tt.score >= node.beta or node.cut_node else 0
    if node.is_pv or shortfall <= DOUBLE_EXTENSION_MARGIN:
        return 1
    return 3 if shortfall > TRIPLE_EXTENSION_MARGIN and not is_noisy(node.board, move) else 2


@cython.cfunc
@cython.nogil
@cython.inline
def low_depth_singular(node: NodeRef, move: MoveCode) -> cython.bint:
    """Too shallow to test for a singular move: the table's has cut off, though the evaluation is too low."""
    if move != node.tt.move or not node.cut_node or node.depth >= SINGULAR_MIN_DEPTH:
        return False
    if node.tt.bound != LOWER_BOUND or not may_extend(node):
        return False
    return node.frame.static <= node.alpha - LOW_DEPTH_SINGULAR_MARGIN


@cython.cfunc
@cython.nogil
@cython.inline
def is_futile_capture(node: NodeRef, move: MoveCode) -> cython.bint:
    hope: Score = node.frame.static + gain_of(node.board, move) * GAIN_PERCENT // 100
    return (
        node.depth <= NOISY_FUTILITY_MAX_DEPTH
        and hope + NOISY_FUTILITY_MARGIN * (node.depth + 1) <= node.alpha
    )


@cython.cfunc
@cython.nogil
@cython.inline
def is_hopeless(
    node: NodeRef, picker: PickerRef, move: MoveCode, noisy: cython.bint, history: cython.int
) -> cython.bint:
    """Whether to skip the move. Where that goes for all later quiet moves too, the picker is told.

    Nothing is skipped until one move is known not to lose, so a mate that the search reports is real.
    """
    if node.frame.ply == 0 or node.best <= -LEAST_WIN:
        return False
    if node.worker.oversight and overlooks(node.worker, node.frame, move):
        return True
    if not has_pieces(node.board, node.board.turn):
        return False
    patience: cython.int = LATE_MOVE_IMPROVING_PERCENT if node.improving else LATE_MOVE_PERCENT
    if node.moves_seen >= (LATE_MOVE_BASE + node.depth * node.depth) * patience // 100:
        picker.skip_quiets = True
    checks: cython.bint = checks_directly(node.board, move)
    if noisy and not checks and is_futile_capture(node, move):
        return True
    if noisy or checks:
        return picker.stage > GOOD_NOISY and not see_at_least(
            node.board, move, -NOISY_EXCHANGE_MARGIN * node.depth
        )
    depth: Depth = max(node.depth - plain_reduction(node, False, history) // REDUCTION_UNIT, 0)
    if depth <= HISTORY_PRUNING_MAX_DEPTH and history < -HISTORY_PRUNING_MARGIN * node.depth:
        picker.skip_quiets = True
        return True
    hope: Score = node.frame.static + FUTILITY_BASE + FUTILITY_MARGIN * depth
    if depth <= FUTILITY_MAX_DEPTH and hope + history // FUTILITY_HISTORY_DIVISOR <= node.alpha:
        picker.skip_quiets = True
        return True
    return not see_at_least(node.board, move, -QUIET_EXCHANGE_MARGIN * depth * depth)


fill_reductions()

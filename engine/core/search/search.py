"""Principal variation search: `search` lists the steps, and the steps that search again follow it."""

import cython

if not cython.compiled:
    from ..rules.board import has_pieces, is_noisy
    from ..rules.constants import INFINITE_SCORE, LOWER_BOUND, MAX_DEPTH, NO_MOVE, NO_SCORE
    from ..rules.exchange import see_at_least
    from ..rules.types import Depth, MoveCode, Score
    from .history import credit_continuations, history_bonus, noisy_entry, quiet_history
    from .line import is_proven, play, prefetch_entry
    from .node import (
        assess,
        conclude,
        hindsight,
        is_root_move,
        line_ends,
        record,
        remember,
        table_decides,
        tablebase_decides,
    )
    from .picker import next_move, start_picking
    from .quiescence import quiesce
    from .selectivity import (
        is_hopeless,
        late_move_reduction,
        low_depth_singular,
        may_be_singular,
        singular_extension,
    )
    from .tunables import (
        DEEPER_MARGIN,
        IIR_MIN_DEPTH,
        IIR_TABLE_SLACK,
        LATEST_MOVE_NUMBER,
        NULL_MOVE_DEPTH_DIVISOR,
        NULL_MOVE_LATENESS,
        NULL_MOVE_MARGIN,
        NULL_MOVE_MAX_SURPLUS_PLIES,
        NULL_MOVE_MIN_DEPTH,
        NULL_MOVE_REDUCTION,
        NULL_MOVE_SLACK,
        NULL_MOVE_SURPLUS_DIVISOR,
        NULL_MOVE_VERIFY_DEPTH,
        NULL_MOVE_VERIFY_PERCENT,
        PROBCUT_MARGIN,
        PROBCUT_MIN_DEPTH,
        PROBCUT_REDUCTION,
        RAZOR_BASE,
        RAZOR_MARGIN,
        RAZOR_MAX_DEPTH,
        REDUCTION_MIN_DEPTH,
        REVERSE_FUTILITY_COMPLEXITY_PERCENT,
        REVERSE_FUTILITY_IMPROVING,
        REVERSE_FUTILITY_LATENESS,
        REVERSE_FUTILITY_LEVEL,
        REVERSE_FUTILITY_MARGIN,
        REVERSE_FUTILITY_MAX_DEPTH,
        REVERSE_FUTILITY_MAX_LEAD,
        SECOND_LOOK_PERCENT,
        SHALLOWER_MARGIN,
        SINGULAR_MARGIN_SIXTEENTHS,
        USUAL_MOVE_NUMBER,
    )
    from .types import BAD_NOISY, FrameRef, Node, NodeRef, PickerRef, WorkerRef


@cython.cfunc
@cython.nogil
def search(
    worker: WorkerRef,
    frame: FrameRef,
    depth: Depth,
    alpha: Score,
    beta: Score,
    cut_node: cython.bint,
    excluded: MoveCode,
) -> Score:
    """The score of the frame's position for the side to move, without the move `excluded`.

    It is exact between alpha and beta, where the frame also gets the best line. At or below alpha it is an
    upper bound, at or above beta a lower one. Once `worker.stopped` is set it means nothing.
    """
    if depth <= 0:
        return quiesce(worker, frame, alpha, beta, beta - alpha > 1)
    state = cython.declare(Node)
    node: NodeRef = cython.address(state)
    node.worker, node.frame, node.board = worker, frame, cython.address(frame.board)
    node.depth, node.alpha, node.beta, node.is_pv = min(depth, MAX_DEPTH), alpha, beta, beta - alpha > 1
    node.cut_node, node.excluded = cut_node, excluded
    node.floor, node.ceiling = -INFINITE_SCORE, INFINITE_SCORE
    frame.pv_length = 0

    if line_ends(node) or table_decides(node) or (worker.endings and tablebase_decides(node)):
        return node.best
    if node.tt.move != NO_MOVE:
        prefetch_entry(worker, node.board, node.tt.move)
    assess(node)
    hindsight(node)
    guess = guessed_cutoff(node) if may_guess(node) else NO_SCORE
    if guess != NO_SCORE:
        return guess
    unguided: cython.bint = node.tt.move == NO_MOVE or node.tt.depth + IIR_TABLE_SLACK < depth
    if unguided and depth >= IIR_MIN_DEPTH and (node.is_pv or cut_node):
        node.depth -= 1
    return conclude(node) if search_moves(node) else node.best


@cython.cfunc
@cython.nogil
@cython.inline
def search_moves(node: NodeRef) -> cython.bint:
    """Tries the moves until one reaches beta. False if `node.best` is to be returned as it stands."""
    worker, frame = node.worker, node.frame
    picker: PickerRef = cython.address(frame.pickers[node.excluded != NO_MOVE])
    start_picking(picker, node.tt.move, frame.killer, False)
    node.best, node.best_move, node.moves_seen, node.failed_count = -INFINITE_SCORE, NO_MOVE, 0, 0
    while node.best < node.beta:
        move = next_move(picker, worker, frame)
        if move == NO_MOVE:
            break
        if move == node.excluded or (frame.ply == 0 and not is_root_move(node, move)):
            continue
        prefetch_entry(worker, node.board, move)
        node.moves_seen += 1
        noisy = is_noisy(node.board, move)
        history = noisy_entry(worker, node.board, move)[0] if noisy else quiet_history(worker, frame, move)
        if is_hopeless(node, picker, move, noisy, history):
            continue
        depth: Depth = node.depth - 1
        if may_be_singular(node, move):
            bar: Score = node.tt.score - SINGULAR_MARGIN_SIXTEENTHS * node.depth // 16
            others = search(worker, frame, (node.depth - 1) // 2, bar - 1, bar, node.cut_node, move)
            if others >= bar >= node.beta and not node.is_pv:
                node.best = bar  # multi-cut: a second move reaches beta too
                return False
            depth += singular_extension(node, move, bar - others)
        elif low_depth_singular(node, move):
            depth += 1
        nodes_before = worker.nodes
        score = search_move(node, move, depth, noisy, history)
        if worker.stopped:
            return False
        if frame.ply == 0:
            worker.root_nodes[move & 4095] += worker.nodes - nodes_before
        record(node, move, score)
    return True


@cython.cfunc
@cython.nogil
@cython.inline
def search_move(
    node: NodeRef, move: MoveCode, depth: Depth, noisy: cython.bint, history: cython.int
) -> Score:
    """All but the first move must first beat alpha in a null window, late ones also at a reduced depth."""
    worker, child = node.worker, play(node.worker, node.frame, move)
    node.frame.move_number = node.moves_seen
    score: Score = INFINITE_SCORE
    if node.depth >= REDUCTION_MIN_DEPTH and node.moves_seen > 1 + node.is_pv:
        reduced: Depth = max(1, min(depth - late_move_reduction(node, noisy, history), depth))
        node.frame.reduction = depth - reduced
        score = -null_window(worker, child, reduced, -node.alpha, True)
        node.frame.reduction = 0
        if score > node.alpha and reduced < depth:
            depth += (score > node.best + DEEPER_MARGIN) - (score < node.best + SHALLOWER_MARGIN)
            if depth > reduced:
                score = -null_window(worker, child, depth, -node.alpha, not node.cut_node)
            if not noisy and score > node.alpha:
                credit_continuations(node.frame, move, history_bonus(depth) * SECOND_LOOK_PERCENT // 100)
    elif node.moves_seen > 1 or not node.is_pv:
        score = -null_window(worker, child, depth, -node.alpha, not node.cut_node)
    if node.is_pv and score > node.alpha:
        score = -search(worker, child, depth, -node.beta, -node.alpha, False, NO_MOVE)
    return score


@cython.cfunc
@cython.nogil
@cython.inline
def null_window(
    worker: WorkerRef, frame: FrameRef, depth: Depth, beta: Score, cut_node: cython.bint
) -> Score:
    """Asks only whether the score reaches beta."""
    if depth <= 0:
        return quiesce(worker, frame, beta - 1, beta, False)
    return search(worker, frame, depth, beta - 1, beta, cut_node, NO_MOVE)


@cython.cfunc
@cython.nogil
@cython.inline
def may_guess(node: NodeRef) -> cython.bint:
    """Whether the node may be cut off without trying all its moves. A zugzwang fools each way of doing so."""
    if node.is_pv or node.excluded or node.board.checkers or is_proven(node.beta):
        return False
    return node.frame.ply >= node.worker.no_guess_before


@cython.cfunc
@cython.nogil
@cython.inline
def guessed_cutoff(node: NodeRef) -> Score:
    """A score outside the window, or NO_SCORE. So is the result of each of the four ways to find one."""
    score = razor(node)
    if score == NO_SCORE:
        score = reverse_futility(node)
    if score == NO_SCORE:
        score = null_move(node)
    return probcut(node) if score == NO_SCORE else score


@cython.cfunc
@cython.nogil
@cython.inline
def lateness(frame: FrameRef) -> cython.int:
    """How much later than usual the move that led here was tried."""
    if frame[-1].move == NO_MOVE:
        return 0
    return min(frame[-1].move_number, LATEST_MOVE_NUMBER) - USUAL_MOVE_NUMBER


@cython.cfunc
@cython.nogil
@cython.inline
def razor(node: NodeRef) -> Score:
    if node.depth > RAZOR_MAX_DEPTH or node.estimate + RAZOR_BASE + RAZOR_MARGIN * node.depth >= node.alpha:
        return NO_SCORE
    score = quiesce(node.worker, node.frame, node.alpha, node.beta, False)
    return score if score <= node.alpha else NO_SCORE


@cython.cfunc
@cython.nogil
@cython.inline
def reverse_futility(node: NodeRef) -> Score:
    margin: Score = REVERSE_FUTILITY_MARGIN * node.depth - REVERSE_FUTILITY_IMPROVING * node.improving
    margin = margin * (REVERSE_FUTILITY_LEVEL + min(abs(node.beta), REVERSE_FUTILITY_MAX_LEAD)) // 1024
    margin -= REVERSE_FUTILITY_LATENESS * lateness(node.frame)
    margin = max(margin + node.complexity * REVERSE_FUTILITY_COMPLEXITY_PERCENT // 100, 0)
    if node.depth > REVERSE_FUTILITY_MAX_DEPTH or node.estimate - margin < node.beta:
        return NO_SCORE
    return (node.estimate + node.beta) // 2


@cython.cfunc
@cython.nogil
@cython.inline
def null_move(node: NodeRef) -> Score:
    """Against zugzwang it needs pieces, and at great depth a search that bears it out."""
    worker, frame = node.worker, node.frame
    if frame[-1].move == NO_MOVE or node.depth < NULL_MOVE_MIN_DEPTH or node.estimate < node.beta:
        return NO_SCORE
    slack: Score = NULL_MOVE_SLACK * node.depth + NULL_MOVE_LATENESS * lateness(frame)
    if frame.static + slack < node.beta + NULL_MOVE_MARGIN:
        return NO_SCORE
    if not has_pieces(node.board, node.board.turn):
        return NO_SCORE
    depth: Depth = node.depth - NULL_MOVE_REDUCTION - node.depth // NULL_MOVE_DEPTH_DIVISOR
    depth -= min((node.estimate - node.beta) // NULL_MOVE_SURPLUS_DIVISOR, NULL_MOVE_MAX_SURPLUS_PLIES)
    score = -null_window(worker, play(worker, frame, NO_MOVE), depth, -node.alpha, not node.cut_node)
    guess: Score = node.beta if is_proven(score) else score
    if score >= node.beta and node.depth >= NULL_MOVE_VERIFY_DEPTH and not worker.no_guess_before:
        worker.no_guess_before = frame.ply + depth * NULL_MOVE_VERIFY_PERCENT // 100 + 1
        score = null_window(worker, frame, depth, node.beta, False)
        worker.no_guess_before = 0
    return guess if score >= node.beta else NO_SCORE


@cython.cfunc
@cython.nogil
@cython.inline
def probcut(node: NodeRef) -> Score:
    worker, frame = node.worker, node.frame
    target: Score = node.beta + PROBCUT_MARGIN
    if node.depth < PROBCUT_MIN_DEPTH or (node.tt.score != NO_SCORE and node.tt.score < target):
        return NO_SCORE
    picker: PickerRef = cython.address(frame.pickers[0])
    start_picking(picker, NO_MOVE, NO_MOVE, True)
    while True:
        move = next_move(picker, worker, frame)
        if move == NO_MOVE or picker.stage == BAD_NOISY:
            return NO_SCORE
        if see_at_least(node.board, move, target - frame.static):
            child, depth = play(worker, frame, move), node.depth - PROBCUT_REDUCTION
            frame.move_number = USUAL_MOVE_NUMBER
            node.best = -null_window(worker, child, 0, 1 - target, False)
            if node.best >= target:
                node.best = -null_window(worker, child, depth, 1 - target, not node.cut_node)
            if node.best >= target and not worker.stopped:
                remember(node, move, depth + 1, LOWER_BOUND)
                return node.best

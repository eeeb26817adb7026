"""Walking a line of play: making moves, keeping the best line, and seeing when it must end."""

import cython

if not cython.compiled:
    from ..intrinsics import handler_raised, is_raised, lowest_bit, monotonic_seconds, prefetch
    from ..nnue.accumulator import enter_ply, prefetch_rows
    from ..rules.attacks import piece_attacks
    from ..rules.board import encode_move, is_dead, kind_at, occupancy
    from ..rules.constants import FIFTY_MOVES, LEAST_WIN, NO_MOVE
    from ..rules.makemove import TURN_KEY, likely_key_after, make_move, make_null_move
    from ..rules.movegen import has_legal_move
    from ..rules.types import BoardRef, MoveCode, Score
    from .correction import correction_entry
    from .history import piece_square
    from .recall import is_known_draw
    from .table import bucket_for
    from .tunables import NODES_BETWEEN_POLLS, SIGNAL_POLL_MS
    from .types import CORRECTION_GROUPS, FrameRef, WorkerRef


@cython.cfunc
@cython.nogil
def poll_limits(worker: WorkerRef) -> cython.void:
    worker.next_poll = min(worker.nodes + NODES_BETWEEN_POLLS, worker.node_limit)
    now = monotonic_seconds()
    if worker.nodes >= worker.node_limit or is_raised(worker.stop) or now >= worker.deadline:
        worker.stopped = True
    elif now >= worker.next_signal_poll and not worker.stopped:
        worker.next_signal_poll, worker.stopped = now + SIGNAL_POLL_MS * 0.001, handler_raised()


@cython.cfunc
@cython.nogil
@cython.inline
def prefetch_entry(worker: WorkerRef, board: BoardRef, move: MoveCode) -> cython.void:
    """Sends for the table's entry as early as can be: waiting for it is the dearest part of a node."""
    prefetch(bucket_for(worker.table, likely_key_after(board, move)))


@cython.cfunc
@cython.nogil
def play(worker: WorkerRef, frame: FrameRef, move: MoveCode) -> FrameRef:
    """Sets up the next frame after `move`, or after a pass for NO_MOVE. This is what counts as a node."""
    child: FrameRef = cython.address(frame[1])
    board: BoardRef = cython.address(frame.board)
    if move == NO_MOVE:
        prefetch(bucket_for(worker.table, board.key ^ board.en_passant_key ^ TURN_KEY))
        make_null_move(cython.address(child.board), board)
        child.reversible = 0
        frame.slot = 0
    else:
        prefetch_rows(cython.address(worker.evaluator), board, move)
        make_move(cython.address(child.board), board, move)
        child.reversible = min(frame.reversible + 1, child.board.halfmove_clock)
        frame.slot = piece_square(board, move)
    for group in range(CORRECTION_GROUPS):
        prefetch(correction_entry(worker, child, group))
    frame.move, frame.continuation = move, worker.histories.continuation[frame.slot]
    enter_ply(cython.address(worker.evaluator), child.ply, cython.address(child.board), move)
    worker.keys[FIFTY_MOVES + child.ply] = child.board.key
    worker.nodes += not worker.stopped  # a move or two may still be made on the way out
    if worker.nodes >= worker.next_poll:
        poll_limits(worker)
    return child


@cython.cfunc
@cython.nogil
@cython.inline
def is_drawn(worker: WorkerRef, frame: FrameRef) -> cython.bint:
    """A repetition inside the search is a draw at once, since it can be repeated again. Mate comes first."""
    board: BoardRef = cython.address(frame.board)
    if board.halfmove_clock >= FIFTY_MOVES:
        return not board.checkers or has_legal_move(board)
    seen_in_game: cython.bint = False
    for back in range(4, frame.reversible + 1, 2):
        if worker.keys[FIFTY_MOVES + frame.ply - back] == board.key:
            if back < frame.ply or seen_in_game:
                return True
            seen_in_game = True
    return is_dead(board) or is_known_draw(worker, board)


@cython.cfunc
@cython.nogil
@cython.inline
def can_repeat(frame: FrameRef) -> cython.bint:
    """Whether one move leads back to a position of this line, so that the mover has a draw in hand."""
    board: BoardRef = cython.address(frame.board)
    ours = board.colors[board.turn]
    for back in range(3, min(frame.reversible + 1, frame.ply), 2):
        earlier: BoardRef = cython.address(frame[-back].board)
        moved = ours ^ earlier.colors[board.turn]
        if moved and earlier.colors[board.turn ^ 1] == board.colors[board.turn ^ 1]:
            origin, target = lowest_bit(moved & ours), lowest_bit(moved & ~ours)
            reach = piece_attacks(kind_at(board, origin), origin, occupancy(board))
            if reach >> target & 1 and likely_key_after(board, encode_move(origin, target, 0)) == earlier.key:
                return True
    return False


@cython.cfunc
@cython.nogil
@cython.inline
def extend_pv(frame: FrameRef, move: MoveCode) -> cython.void:
    frame.pv[0] = move
    for index in range(frame[1].pv_length):
        frame.pv[index + 1] = frame[1].pv[index]
    frame.pv_length = frame[1].pv_length + 1


@cython.cfunc
@cython.nogil
@cython.inline
def is_proven(score: Score) -> cython.bint:
    return abs(score) >= LEAST_WIN

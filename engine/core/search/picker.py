"""Hands out a position's moves, the likeliest to cut off first, and generates them only when needed."""

import cython

if not cython.compiled:
    from ..lanes import (
        Lanes,
        each_lane,
        gather_bytes,
        if_equal,
        lane_count,
        load_short_lanes,
        store_lanes,
        store_short_lanes,
    )
    from ..rules.board import encode_move, origin_of, promotion_of, target_of
    from ..rules.constants import MAX_LANES, NO_MOVE, NOISY_MOVES, QUEEN, QUIET_MOVES
    from ..rules.cover import one_if_in
    from ..rules.exchange import gain_of, see_at_least
    from ..rules.movegen import generate
    from ..rules.types import BoardRef, MoveBuffer, MoveCode
    from .history import noisy_entry, prefetch_continuations, quiet_histories
    from .line import prefetch_entry
    from .threats import find_prospects, promise_of
    from .tunables import (
        GOOD_CAPTURE_HISTORY_DIVISOR,
        KILLER_ORDER_BONUS,
        REPLY_ORDER_BONUS,
        RETURN_ORDER_PENALTY,
        UNGUARDED_ORDER_BONUS,
        VICTIM_ORDER_WEIGHT,
    )
    from .types import (
        BAD_NOISY,
        GOOD_NOISY,
        LIST_NOISY,
        LIST_QUIET,
        QUIET,
        TABLE_MOVE,
        TOP_RANK,
        FrameRef,
        PickerRef,
        Prospects,
        Ranks,
        WorkerRef,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def start_picking(
    picker: PickerRef, table_move: MoveCode, killer: MoveCode, skip_quiets: cython.bint
) -> cython.void:
    picker.stage, picker.skip_quiets = TABLE_MOVE, skip_quiets
    picker.table_move, picker.killer = table_move, killer


@cython.cfunc
@cython.nogil
@cython.inline
def list_noisy(picker: PickerRef, worker: WorkerRef, board: BoardRef) -> cython.void:
    moves = cython.declare(MoveBuffer)
    picker.next = picker.end = picker.bad_count = 0
    for index in range(generate(board, NOISY_MOVES, moves)):
        move: MoveCode = moves[index]
        prefetch_entry(worker, board, move)
        rank: cython.int = VICTIM_ORDER_WEIGHT * gain_of(board, move) + noisy_entry(worker, board, move)[0]
        rank += UNGUARDED_ORDER_BONUS * one_if_in(~board.danger, target_of(move))
        picker.ranked[picker.end] = (rank >> 1) * 65536 + move
        picker.end += move != picker.table_move


@cython.cfunc
@cython.nogil
def list_quiet(picker: PickerRef, worker: WorkerRef, frame: FrameRef) -> cython.void:
    board: BoardRef = cython.address(frame.board)
    moves, prospects = cython.declare(MoveBuffer), cython.declare(Prospects)
    prefetch_continuations(frame)
    count = generate(board, QUIET_MOVES, moves)
    store_short_lanes(cython.address(moves[count]), each_lane(NO_MOVE))
    find_prospects(cython.address(prospects), board, frame[-1].move)
    reply: MoveCode = worker.histories.reply[frame[-1].slot]
    back = encode_move(target_of(frame[-2].move), origin_of(frame[-2].move), 0)
    ranked = cython.cast(Ranks, cython.address(picker.ranked[picker.bad_count]))
    first: cython.int = 0
    while first < count:
        move: Lanes = load_short_lanes(cython.address(moves[first]))
        origin: Lanes = move & 63
        target: Lanes = move >> 6 & 63
        piece: Lanes = gather_bytes(board.squares, origin)
        rank: Lanes = quiet_histories(worker, frame, piece, origin, target)
        rank += promise_of(cython.address(prospects), piece >> 1, origin, target)
        rank += if_equal(move, picker.killer, KILLER_ORDER_BONUS) + if_equal(move, reply, REPLY_ORDER_BONUS)
        rank -= if_equal(move, back, RETURN_ORDER_PENALTY)
        store_lanes(cython.address(ranked[first]), (rank >> 3) * 65536 + move)
        first += lane_count()
    for spare in range(MAX_LANES):
        ranked[count + spare] = TOP_RANK
    picker.next, picker.end = 0, count
    picker.coming = best_below(picker, TOP_RANK)


@cython.cfunc
@cython.nogil
@cython.inline
def best_below(picker: PickerRef, bar: cython.uint) -> cython.uint:
    """Of the quiet moves' entries. Counted down from the bar, the others wrap round to the far end."""
    ranked = cython.cast(Ranks, cython.address(picker.ranked[picker.bad_count]))
    below: cython.uint = bar - 1
    least: cython.uint = below - bar
    for index in range(picker.end + MAX_LANES - 1 & -MAX_LANES):
        drop: cython.uint = below - cython.cast(cython.uint, ranked[index])
        least = min(least, drop)
    return below - least


@cython.cfunc
@cython.nogil
@cython.inline
def take_quiet(picker: PickerRef, worker: WorkerRef, board: BoardRef) -> MoveCode:
    """It finds the move after this one too, so that the table's entry for that arrives in time."""
    move: MoveCode = picker.coming & 0xFFFF
    picker.next, picker.coming = picker.next + 1, best_below(picker, picker.coming)
    prefetch_entry(worker, board, picker.coming & 0xFFFF)
    return move


@cython.cfunc
@cython.nogil
@cython.inline
def take_noisy(picker: PickerRef) -> MoveCode:
    """One pass without a branch: the best comes out, and the others move up behind it."""
    best = picker.ranked[picker.next]
    for index in range(picker.next + 1, picker.end):
        other = picker.ranked[index]
        picker.ranked[index] = min(best, other)
        best = max(best, other)
    picker.next += 1
    return best & 0xFFFF


@cython.cfunc
@cython.nogil
@cython.inline
def is_promising(worker: WorkerRef, board: BoardRef, move: MoveCode) -> cython.bint:
    if promotion_of(move) and promotion_of(move) != QUEEN:
        return False
    return see_at_least(board, move, -noisy_entry(worker, board, move)[0] // GOOD_CAPTURE_HISTORY_DIVISOR)


@cython.cfunc
@cython.nogil
def next_move(picker: PickerRef, worker: WorkerRef, frame: FrameRef) -> MoveCode:
    """The next legal move, or NO_MOVE when none is left."""
    board: BoardRef = cython.address(frame.board)
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_NOISY
        if picker.table_move != NO_MOVE:
            return picker.table_move
    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        list_noisy(picker, worker, board)
    if picker.stage == GOOD_NOISY:
        while picker.next < picker.end:
            move = take_noisy(picker)
            if is_promising(worker, board, move):
                return move
            picker.ranked[picker.bad_count] = move
            picker.bad_count += 1
        picker.stage = LIST_QUIET
    if picker.stage == LIST_QUIET:
        picker.stage = QUIET
        if not picker.skip_quiets:
            list_quiet(picker, worker, frame)
    if picker.stage == QUIET:
        while picker.next < picker.end and not picker.skip_quiets:
            move = take_quiet(picker, worker, board)
            if move != picker.table_move:
                return move
        picker.stage, picker.next = BAD_NOISY, 0
    picker.next += 1
    return picker.ranked[picker.next - 1] if picker.next <= picker.bad_count else NO_MOVE

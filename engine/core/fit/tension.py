"""The threat inputs of a family's members. They cost only where a member differs from its base."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, memcpy, memset
    from ..nnue.tension import list_threats
    from ..nnue.types import ThreatsRef
    from ..rules.attacks import bit
    from ..rules.types import Board
    from .types import NO_BASE, ROWS_AHEAD, FitRef, Floats, MemberRef, SideRef
    from .vectors import add_and_send_for, row_for, sign_of


@cython.cfunc
@cython.nogil
def find_threats(member: MemberRef) -> cython.void:
    """Its sides must have their views."""
    board = cython.declare(Board)
    memset(cython.address(board), 0, cython.sizeof(Board))
    memcpy(board.squares, member.board, 64)
    rest = member.occupied
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        if member.board[square]:
            board.kinds[member.board[square] >> 1] |= bit(square)
            board.colors[member.board[square] & 1] |= bit(square)
    member.threats.table = cython.NULL
    for color in range(2):
        member.threats.views[color] = member.sides[color].view
    list_threats(cython.address(member.threats), cython.address(board))


@cython.cfunc
@cython.nogil
@cython.inline
def list_lacking(
    fit: FitRef, side: SideRef, color: cython.int, some: ThreatsRef, others: ThreatsRef, gone: cython.bint
) -> cython.void:
    """Adds to the side's changes those of `some` that `others` lack."""
    for index in range(others.count):
        fit.marked[others.inputs[index][color]] = True
    for index in range(some.count):
        row: cython.int = some.inputs[index][color]
        fit.threat_changes[side.threats_end] = ~row if gone else row
        side.threats_end += not fit.marked[row]
    for index in range(others.count):
        fit.marked[others.inputs[index][color]] = False


@cython.cfunc
@cython.nogil
def list_threat_changes(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    side: SideRef = cython.address(member.sides[color])
    base: ThreatsRef = cython.address(fit.no_threats)
    if side.base != NO_BASE:
        base = cython.address(fit.members[side.base].threats)
    side.threats_first = side.threats_end = fit.threat_change_count
    list_lacking(fit, side, color, cython.address(member.threats), base, False)
    list_lacking(fit, side, color, base, cython.address(member.threats), True)
    fit.threat_change_count = side.threats_end


@cython.cfunc
@cython.nogil
@cython.inline
def changed_row(fit: FitRef, rows: Floats, change: cython.int) -> Floats:
    return row_for(rows, fit.threat_changes[change], fit.shape.threats)


@cython.cfunc
@cython.nogil
def add_up_threats(fit: FitRef, side: SideRef) -> cython.void:
    rows = fit.weights.threats
    for change in range(side.threats_first, side.threats_end):
        row, later = changed_row(fit, rows, change), changed_row(fit, rows, change + ROWS_AHEAD)
        add_and_send_for(
            side.sums, side.sums, row, sign_of(fit.threat_changes[change]), later, fit.shape.threats
        )


@cython.cfunc
@cython.nogil
def hand_down_to_threats(fit: FitRef, side: SideRef) -> cython.void:
    rows = fit.gradients.threats
    for change in range(side.threats_end - 1, side.threats_first - 1, -1):
        row, later = changed_row(fit, rows, change), changed_row(fit, rows, change - ROWS_AHEAD)
        add_and_send_for(
            row, row, side.gradient, sign_of(fit.threat_changes[change]), later, fit.shape.threats
        )

"""The network's forward and backward pass over one family of samples.

A family's boards differ in a few men. So each sample takes its sums from the nearest one before it, and hands
their gradient back there: in both directions it pays only for the rows in which the two differ.
"""

import cython

if not cython.compiled:
    from ..intrinsics import expf, lowest_bit, memcpy, memset, popcount
    from ..nnue.inputs import bucket_of, input_of, view_of
    from ..nnue.shape import TEACHER_SCALE
    from ..nnue.types import DimensionsRef
    from ..rules.constants import KING, PIECE_SLOTS, WHITE
    from ..samples.constants import MAX_FAMILY
    from ..samples.types import SAMPLE_MEN, SampleRef, Samples
    from .constants import KINSHIP_PERCENT
    from .layers import backward_to_products, backward_to_sums, forward_from_sums, forward_later_layers
    from .tension import add_up_threats, find_threats, hand_down_to_threats, list_threat_changes
    from .types import NO_BASE, ROWS_AHEAD, Cells, FitRef, Floats, MemberRef, Order, Ranks, SideRef
    from .vectors import add_and_send_for, add_row, row_for, sign_of


@cython.cfunc
@cython.nogil
@cython.inline
def sigmoid(logit: cython.float) -> cython.float:
    return 1 / (1 + expf(-logit))


@cython.cfunc
@cython.nogil
def unpack(sample: SampleRef, member: MemberRef) -> cython.void:
    """A damaged sample gives a wrong board, but never a piece that has no weights."""
    memset(member.board, 0, 64)
    member.kings[0] = member.kings[1] = member.whites = 0
    member.occupied = rest = sample.occupied
    for index in range(min(popcount(rest), SAMPLE_MEN)):
        piece: cython.int = sample.pieces[index >> 1] >> 4 * (index & 1) & 15
        member.board[lowest_bit(rest)] = piece if 2 <= piece < PIECE_SLOTS else 0
        member.whites |= cython.cast(cython.ulonglong, piece & 1) << lowest_bit(rest)
        if piece >> 1 == KING:
            member.kings[piece & 1] = lowest_bit(rest)
        rest &= rest - 1
    member.turn, member.bucket = sample.turn & 1, bucket_of(popcount(sample.occupied))
    member.score = sample.score


@cython.cfunc
@cython.nogil
@cython.inline
def differing_squares(board: Cells, other: Cells) -> cython.ulonglong:
    """Eight squares at a time: the multiplication gathers one bit from each byte."""
    ones: cython.ulonglong = 0x0101010101010101
    gather: cython.ulonglong = 0x0102040810204080
    squares: cython.ulonglong = 0
    for rank in range(8):
        pieces: cython.ulonglong = cython.cast(Ranks, board)[rank] ^ cython.cast(Ranks, other)[rank]
        squares |= ((pieces + 15 * ones) >> 4 & ones) * gather >> 56 << 8 * rank
    return squares


@cython.cfunc
@cython.nogil
def list_changes(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    side: SideRef = cython.address(member.sides[color])
    base = cython.cast(Cells, fit.empty_board)
    if side.base != NO_BASE:
        base = fit.members[side.base].board
    rest = differing_squares(member.board, base)
    end: cython.int = fit.change_count
    side.first = end
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        fit.changes[end] = input_of(color, side.view, max(member.board[square], 2), square)
        end += member.board[square] != 0
        fit.changes[end] = ~input_of(color, side.view, max(base[square], 2), square)
        end += base[square] != 0
    side.end = fit.change_count = end
    side.has_gradient = False


@cython.cfunc
@cython.nogil
@cython.inline
def hidden_row(fit: FitRef, rows: Floats, change: cython.int) -> Floats:
    return row_for(rows, fit.changes[change], fit.shape.width)


@cython.cfunc
@cython.nogil
@cython.inline
def find_views(member: MemberRef, shape: DimensionsRef) -> cython.void:
    for color in range(2):
        member.sides[color].view = view_of(shape, color, member.kings[color])


@cython.cfunc
@cython.nogil
def find_bases(fit: FitRef, index: cython.int) -> cython.void:
    """For each side, the nearest earlier member that has the same view. Without one, the empty board."""
    member: MemberRef = cython.address(fit.members[index])
    for color in range(2):
        member.sides[color].base, member.sides[color].distance = NO_BASE, popcount(member.occupied)
    find_views(member, cython.address(fit.shape))
    for earlier in range(index):
        other: MemberRef = cython.address(fit.members[earlier])
        distance = popcount(member.whites ^ other.whites) + popcount(
            member.occupied ^ member.whites ^ other.occupied ^ other.whites
        )
        for color in range(2):
            side: SideRef = cython.address(member.sides[color])
            if distance <= side.distance and side.view == other.sides[color].view:
                side.base, side.distance = earlier, distance


@cython.cfunc
@cython.nogil
def add_up(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    side: SideRef = cython.address(member.sides[color])
    start = fit.weights.biases if side.base == NO_BASE else fit.members[side.base].sides[color].sums
    rows, width = fit.weights.hidden, fit.shape.width
    if side.first == side.end:
        memcpy(side.sums, start, 4 * width)
    for change in range(side.first, side.end):
        row, later = hidden_row(fit, rows, change), hidden_row(fit, rows, change + ROWS_AHEAD)
        add_and_send_for(side.sums, start, row, sign_of(fit.changes[change]), later, width)
        start = side.sums
    add_up_threats(fit, side)


@cython.cfunc
@cython.nogil
def hand_down(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    """The reverse of `add_up`: passes the gradient of the sums on to what they were made of."""
    side: SideRef = cython.address(member.sides[color])
    if side.base == NO_BASE:
        add_row(fit.gradients.biases, side.gradient, 1, fit.shape.width)
    else:
        base: SideRef = cython.address(fit.members[side.base].sides[color])
        if base.has_gradient:
            add_row(base.gradient, side.gradient, 1, fit.shape.width)
        else:
            memcpy(base.gradient, side.gradient, 4 * fit.shape.width)
        base.has_gradient = True
    hand_down_to_threats(fit, side)
    rows = fit.gradients.hidden
    for change in range(side.end - 1, side.first - 1, -1):
        row, later = hidden_row(fit, rows, change), hidden_row(fit, rows, change - ROWS_AHEAD)
        add_and_send_for(row, row, side.gradient, sign_of(fit.changes[change]), later, fit.shape.width)


@cython.cfunc
@cython.nogil
def unpack_family(fit: FitRef, family: Samples, count: cython.int) -> cython.void:
    """Those with the most men come first, so that each bucket's members form a run."""
    order = cython.declare(Order)
    for index in range(count):
        order[index] = index - MAX_FAMILY * popcount(family[index].occupied)
    for index in range(count):
        place: cython.int = 0
        for other in range(count):
            place += order[other] < order[index]
        unpack(cython.address(family[index]), cython.address(fit.members[place]))


@cython.cfunc
@cython.nogil
@cython.inline
def run_length(fit: FitRef, first: cython.int, count: cython.int) -> cython.int:
    end = first
    while end < count and fit.members[end].bucket == fit.members[first].bucket:
        end += 1
    return end - first


@cython.cfunc
@cython.nogil
def forward_family(fit: FitRef, family: Samples, count: cython.int) -> cython.float:
    """Returns the sum of the errors: the expected results that the network gives, less the teacher's."""
    unpack_family(fit, family, count)
    fit.change_count = fit.threat_change_count = ROWS_AHEAD
    for index in range(count):
        member: MemberRef = cython.address(fit.members[index])
        find_bases(fit, index)
        for color in range(2):
            list_changes(fit, member, color)
        if fit.shape.threats:
            find_threats(member)
            for color in range(2):
                list_threat_changes(fit, member, color)
    for index in range(count):
        member = cython.address(fit.members[index])
        for color in range(2):
            add_up(fit, member, color)
        forward_from_sums(fit, member)
    first: cython.int = 0
    while fit.shape.is_deep and first < count:
        length = run_length(fit, first, count)
        forward_later_layers(fit, cython.address(fit.members[first]), length)
        first += length
    total: cython.float = 0
    for index in range(count):
        member = cython.address(fit.members[index])
        fit.last_output, member.expected = member.output, sigmoid(member.output)
        error = member.expected - sigmoid(cython.cast(cython.float, member.score) / TEACHER_SCALE)
        member.error = error if member.turn == WHITE else -error
        total += member.error
        fit.loss += error * error
    fit.seen += count
    return total


@cython.cfunc
@cython.nogil
def backward_family(fit: FitRef, count: cython.int, total_error: cython.float) -> cython.void:
    """Least squares for errors that go together: most of what a family's errors share counts only once."""
    shared: cython.float = total_error * KINSHIP_PERCENT / (100 + (count - 1) * KINSHIP_PERCENT)
    for index in range(count):
        member: MemberRef = cython.address(fit.members[index])
        slope: cython.float = 2 * (member.error - shared) * member.expected * (1 - member.expected)
        member.slope = slope if member.turn == WHITE else -slope
    first: cython.int = 0
    while first < count:
        length = run_length(fit, first, count)
        backward_to_products(fit, cython.address(fit.members[first]), length)
        first += length
    for index in range(count - 1, -1, -1):
        member = cython.address(fit.members[index])
        for color in range(1, -1, -1):
            backward_to_sums(fit, member, color)
            hand_down(fit, member, color)

"""The network's forward and backward pass over one family of samples.

A family's boards differ in a few men. So each sample takes its sums from the nearest one before it, and hands
their gradient back there: in both directions it pays only for the rows in which the two differ.
"""

import cython

if not cython.compiled:
    from ..intrinsics import expf, lowest_bit, memcpy, memset, popcount
    from ..nnue.inputs import bucket_of, in_vectors, input_of, view_of
    from ..nnue.shape import TEACHER_SCALE
    from ..rules.constants import KING, PIECE_SLOTS, WHITE
    from ..samples.types import SAMPLE_MEN, SampleRef, Samples
    from .constants import KINSHIP_PERCENT
    from .layers import backward_to_products, backward_to_sums, credit_first_layer, forward_from_sums
    from .types import NO_BASE, Cells, FitRef, Floats, MemberRef, Ranks, SideRef
    from .vectors import add_row, nth_row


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
def list_inputs(side: SideRef, color: cython.int, view: cython.int, board: Cells, base: Cells) -> cython.void:
    """What makes `board` out of `base`."""
    rest = differing_squares(board, base)
    count: cython.int = 0
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        side.inputs[count] = input_of(color, view, board[square], square)
        count += board[square] != 0
        side.inputs[count] = ~input_of(color, view, base[square], square)
        count += base[square] != 0
    side.input_count = count


@cython.cfunc
@cython.nogil
@cython.inline
def row_for(fit: FitRef, rows: Floats, number: cython.int) -> Floats:
    return nth_row(rows, max(number, ~number), fit.shape.width)


@cython.cfunc
@cython.nogil
@cython.inline
def sign_of(number: cython.int) -> cython.float:
    return 1 if number >= 0 else -1


@cython.cfunc
@cython.nogil
def find_bases(fit: FitRef, index: cython.int) -> cython.void:
    """For each side, the nearest earlier member that has the same view. Without one, the empty board."""
    member: MemberRef = cython.address(fit.members[index])
    for color in range(2):
        member.sides[color].base, member.sides[color].distance = NO_BASE, popcount(member.occupied)
        member.sides[color].view = view_of(cython.address(fit.shape), color, member.kings[color])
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
    width = fit.shape.width
    start, board = fit.weights.biases, cython.cast(Cells, fit.empty_board)
    if side.base != NO_BASE:
        start, board = fit.members[side.base].sides[color].sums, fit.members[side.base].board
    list_inputs(side, color, side.view, member.board, board)
    if side.input_count & 1 or not side.input_count:
        memcpy(side.sums, start, 4 * width)
        start = side.sums
    if side.input_count & 1:
        last = side.inputs[side.input_count - 1]
        add_row(side.sums, row_for(fit, fit.weights.hidden, last), sign_of(last), width)
    for index in range(side.input_count // 2):
        one, other = side.inputs[2 * index], side.inputs[2 * index + 1]
        row, next_row = row_for(fit, fit.weights.hidden, one), row_for(fit, fit.weights.hidden, other)
        sign, next_sign = sign_of(one), sign_of(other)
        for unit in range(in_vectors(width)):
            side.sums[unit] = start[unit] + sign * row[unit] + next_sign * next_row[unit]
        start = side.sums
    memset(side.gradient, 0, 4 * width)


@cython.cfunc
@cython.nogil
def hand_down(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    """The reverse of `add_up`: passes the gradient of the sums on to what they were made of."""
    side: SideRef = cython.address(member.sides[color])
    start = fit.gradients.biases
    if side.base != NO_BASE:
        start = fit.members[side.base].sides[color].gradient
    add_row(start, side.gradient, 1, fit.shape.width)
    for index in range(side.input_count):
        number = side.inputs[index]
        add_row(row_for(fit, fit.gradients.hidden, number), side.gradient, sign_of(number), fit.shape.width)


@cython.cfunc
@cython.nogil
def forward_family(fit: FitRef, family: Samples, count: cython.int) -> cython.float:
    """Returns the sum of the errors: the expected results that the network gives, less the teacher's."""
    total: cython.float = 0
    for index in range(count):
        member: MemberRef = cython.address(fit.members[index])
        unpack(cython.address(family[index]), member)
        find_bases(fit, index)
        for color in range(2):
            add_up(fit, member, color)
        fit.last_output = forward_from_sums(fit, member)
        member.expected = sigmoid(fit.last_output)
        error = member.expected - sigmoid(cython.cast(cython.float, family[index].score) / TEACHER_SCALE)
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
    for index in range(count - 1, -1, -1):
        member: MemberRef = cython.address(fit.members[index])
        slope: cython.float = 2 * (member.error - shared) * member.expected * (1 - member.expected)
        backward_to_products(fit, member, slope if member.turn == WHITE else -slope)
        for color in range(2):
            backward_to_sums(fit, member, color)
            hand_down(fit, member, color)
    if fit.shape.is_deep:
        credit_first_layer(fit, count)

"""The network's forward and backward pass over one family of samples.

At most 32 inputs are set, and a family's boards differ in a few men. So the first layer is worked out
once for their common board, in both directions, and each sample pays only for how it differs.
"""

import cython

if not cython.compiled:
    from ..intrinsics import expf, lowest_bit, memcpy, memset, popcount
    from ..nnue.inputs import bucket_of, input_of, view_of
    from ..nnue.shape import TEACHER_SCALE
    from ..rules.constants import KING, PIECE_SLOTS, WHITE
    from ..samples.types import SAMPLE_MEN, SampleRef, Samples
    from .constants import KINSHIP_PERCENT
    from .types import LANES, Cells, FitRef, Floats, Lanes, Layers, MemberRef, Ranks, SideRef


@cython.cfunc
@cython.nogil
@cython.inline
def add_row(target: Floats, row: Floats, factor: cython.float, width: cython.int) -> cython.void:
    for unit in range(width):
        target[unit] += factor * row[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def nth_row(matrix: Floats, index: cython.int, width: cython.int) -> Floats:
    return cython.cast(Floats, cython.address(matrix[index * width]))


@cython.cfunc
@cython.nogil
@cython.inline
def sigmoid(logit: cython.float) -> cython.float:
    return 1 / (1 + expf(-logit))


@cython.cfunc
@cython.nogil
@cython.inline
def median(first: cython.uchar, second: cython.uchar, third: cython.uchar) -> cython.uchar:
    return max(min(first, second), min(max(first, second), third))


@cython.cfunc
@cython.nogil
def unpack(sample: SampleRef, member: MemberRef) -> cython.void:
    """A damaged sample gives a wrong board, but never a piece that has no weights."""
    memset(member.board, 0, 64)
    member.kings[0] = member.kings[1] = 0
    rest = sample.occupied
    for index in range(min(popcount(rest), SAMPLE_MEN)):
        piece: cython.int = sample.pieces[index >> 1] >> 4 * (index & 1) & 15
        member.board[lowest_bit(rest)] = piece if 2 <= piece < PIECE_SLOTS else 0
        if piece >> 1 == KING:
            member.kings[piece & 1] = lowest_bit(rest)
        rest &= rest - 1
    member.turn, member.bucket = sample.turn & 1, bucket_of(popcount(sample.occupied))


@cython.cfunc
@cython.nogil
def vote_on_common(fit: FitRef, count: cython.int) -> cython.void:
    """Square by square, the median of the first, middle and last board. The same goes for the views."""
    first: MemberRef = cython.address(fit.members[0])
    middle: MemberRef = cython.address(fit.members[count // 2])
    last: MemberRef = cython.address(fit.members[count - 1])
    for square in range(64):
        fit.common.board[square] = median(first.board[square], middle.board[square], last.board[square])
    for color in range(2):
        fit.views[color] = view_of(color, median(first.kings[color], middle.kings[color], last.kings[color]))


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
def add_up(fit: FitRef, side: SideRef, start: Floats) -> cython.void:
    memcpy(side.sums, start, 4 * fit.width)
    for index in range(side.input_count):
        number = side.inputs[index]
        row = nth_row(fit.hidden, max(number, ~number), fit.width)
        add_row(side.sums, row, 1 if number >= 0 else -1, fit.width)


@cython.cfunc
@cython.nogil
def hand_down(fit: FitRef, side: SideRef, gradient: Floats, start: Floats) -> cython.void:
    """The reverse of `add_up`: passes the gradient of the sums on to what they were made of."""
    add_row(start, gradient, 1, fit.width)
    for index in range(side.input_count):
        number = side.inputs[index]
        row = nth_row(fit.gradients.zones, max(number, ~number), fit.width)
        add_row(row, gradient, 1 if number >= 0 else -1, fit.width)


@cython.cfunc
@cython.nogil
def activate_side(sums: Floats, output: Floats, width: cython.int) -> cython.float:
    """Clips the sums, and returns their part of the output."""
    zero: cython.float = 0
    one: cython.float = 1
    for unit in range(width):
        positive: cython.float = sums[unit] if sums[unit] > zero else zero
        sums[unit] = positive if positive < one else one
    lanes = cython.declare(Lanes)  # floats do not associate, so the compiler must be shown the vectors
    memset(lanes, 0, cython.sizeof(Lanes))
    for block in range(width // LANES):
        for lane in range(LANES):
            at: cython.int = LANES * block + lane
            lanes[lane] += sums[at] * sums[at] * output[at]
    for lane in range(8):
        zero += (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24])
    return zero


@cython.cfunc
@cython.nogil
@cython.inline
def output_row(
    layers: cython.pointer[Layers], member: MemberRef, color: cython.int, width: cython.int
) -> Floats:
    return nth_row(layers.output, 2 * member.bucket + (color ^ member.turn), width)


@cython.cfunc
@cython.nogil
def forward(fit: FitRef, member: MemberRef) -> cython.float:
    """The logit of the mover's expected result."""
    output = fit.weights.output_biases[member.bucket]
    for color in range(2):
        side: SideRef = cython.address(member.sides[color])
        view = view_of(color, member.kings[color])
        side.is_common = view == fit.views[color]
        if side.is_common:
            list_inputs(side, color, view, member.board, fit.common.board)
            add_up(fit, side, fit.common.sides[color].sums)
        else:
            list_inputs(side, color, view, member.board, fit.empty_board)
            add_up(fit, side, fit.weights.biases)
        output += activate_side(
            side.sums, output_row(cython.address(fit.weights), member, color, fit.width), fit.width
        )
    return output


@cython.cfunc
@cython.nogil
def backward(fit: FitRef, member: MemberRef, slope: cython.float) -> cython.void:
    """`slope` is the gradient of the logit."""
    zero: cython.float = 0
    one: cython.float = 1
    fit.gradients.output_biases[member.bucket] += slope
    for color in range(2):
        side: SideRef = cython.address(member.sides[color])
        output = output_row(cython.address(fit.weights), member, color, fit.width)
        output_gradient = output_row(cython.address(fit.gradients), member, color, fit.width)
        sums: Floats = side.sums
        for unit in range(fit.width):
            clipped = sums[unit]
            output_gradient[unit] += slope * clipped * clipped
            sums[unit] = (slope + slope) * (clipped if clipped < one else zero) * output[unit]
        common: Floats = fit.common_gradient[color]
        hand_down(fit, side, sums, common if side.is_common else fit.gradients.biases)


@cython.cfunc
@cython.nogil
def forward_family(fit: FitRef, family: Samples, count: cython.int) -> cython.float:
    """Returns the sum of the errors: the expected results that the network gives, less the teacher's."""
    for index in range(count):
        unpack(cython.address(family[index]), cython.address(fit.members[index]))
    vote_on_common(fit, count)
    for color in range(2):
        side: SideRef = cython.address(fit.common.sides[color])
        list_inputs(side, color, fit.views[color], fit.common.board, fit.empty_board)
        add_up(fit, side, fit.weights.biases)
    total: cython.float = 0
    for index in range(count):
        member: MemberRef = cython.address(fit.members[index])
        fit.last_output = forward(fit, member)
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
    memset(fit.common_gradient, 0, cython.sizeof(fit.common_gradient))
    for index in range(count):
        member: MemberRef = cython.address(fit.members[index])
        slope: cython.float = 2 * (member.error - shared) * member.expected * (1 - member.expected)
        backward(fit, member, slope if member.turn == WHITE else -slope)
    for color in range(2):
        hand_down(
            fit, cython.address(fit.common.sides[color]), fit.common_gradient[color], fit.gradients.biases
        )

"""The network's forward and backward pass over one family of samples.

At most 32 of the 768 inputs are set, and a family's boards differ in a few men. So the first layer is worked
out once for their common board, in both directions, and each sample pays only for how it differs.
"""

import cython

if not cython.compiled:
    from .constants import KING
    from .fitlayout import Cells, FitRef, Floats, Lanes
    from .intrinsics import expf, lowest_bit, memcpy, memset, popcount
    from .netinputs import bucket_of, input_of, view_of
    from .netshape import TEACHER_SCALE
    from .samplelayout import SampleRef, Samples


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
def unpack(sample: SampleRef, board: Cells) -> cython.void:
    """A damaged sample gives a wrong board, but never a piece that has no weights."""
    memset(board, 0, 64)
    rest = sample.occupied
    for index in range(min(popcount(rest), 32)):
        piece: cython.int = sample.pieces[index >> 1] >> 4 * (index & 1) & 15
        board[lowest_bit(rest)] = piece if 2 <= piece < 14 else 0
        rest &= rest - 1


@cython.cfunc
@cython.nogil
def vote_on_common(fit: FitRef, count: cython.int) -> cython.void:
    """Square by square, the median of the first, middle and last board."""
    for square in range(64):
        first, middle, last = (
            fit.boards[0][square],
            fit.boards[count // 2][square],
            fit.boards[count - 1][square],
        )
        fit.common[square] = max(min(first, middle), min(max(first, middle), last))


@cython.cfunc
@cython.nogil
def settle_common(fit: FitRef, color: cython.int) -> cython.void:
    """Passes the gradient gathered for the common board on to its inputs."""
    if fit.views[color] < 0 or not fit.learning:
        return
    add_row(fit.gradients.biases, fit.common_gradient[color], 1, fit.width)
    for square in range(64):
        if fit.common[square]:
            row = nth_row(
                fit.gradients.hidden, input_of(color, fit.views[color], fit.common[square], square), fit.width
            )
            add_row(row, fit.common_gradient[color], 1, fit.width)


@cython.cfunc
@cython.nogil
def view_common(fit: FitRef, color: cython.int, view: cython.int) -> cython.void:
    settle_common(fit, color)
    fit.views[color] = view
    memset(fit.common_gradient[color], 0, 4 * fit.width)
    memcpy(fit.common_sums[color], fit.weights.biases, 4 * fit.width)
    for square in range(64):
        if fit.common[square]:
            row = nth_row(fit.weights.hidden, input_of(color, view, fit.common[square], square), fit.width)
            add_row(fit.common_sums[color], row, 1, fit.width)


@cython.cfunc
@cython.nogil
def list_changes(fit: FitRef, board: Cells) -> cython.int:
    """Fills `changes` for both sides, and returns how many there are."""
    differing: cython.ulonglong = 0
    for square in range(64):
        differing |= cython.cast(cython.ulonglong, board[square] != fit.common[square]) << square
        if board[square] >> 1 == KING and fit.views[board[square] & 1] != view_of(board[square] & 1, square):
            view_common(fit, board[square] & 1, view_of(board[square] & 1, square))
    count: cython.int = 0
    while differing and min(fit.views[0], fit.views[1]) >= 0:
        at = lowest_bit(differing)
        differing &= differing - 1
        if board[at]:
            for color in range(2):
                fit.changes[color][count] = input_of(color, fit.views[color], board[at], at)
            count += 1
        if fit.common[at]:
            for color in range(2):
                fit.changes[color][count] = ~input_of(color, fit.views[color], fit.common[at], at)
            count += 1
    return count


@cython.cfunc
@cython.nogil
def forward_side(fit: FitRef, color: cython.int, changes: cython.int, output: Floats) -> cython.float:
    """Leaves the clipped sums in `fit.sums`, and returns this side's part of the output."""
    width = fit.width
    sums: Floats = fit.sums[color]
    memcpy(sums, fit.common_sums[color], 4 * width)
    for index in range(changes):
        change = fit.changes[color][index]
        add_row(
            sums, nth_row(fit.weights.hidden, max(change, ~change), width), 1 if change >= 0 else -1, width
        )
    zero: cython.float = 0
    one: cython.float = 1
    for unit in range(width):
        positive: cython.float = sums[unit] if sums[unit] > zero else zero
        sums[unit] = positive if positive < one else one
    lanes = cython.declare(Lanes)  # floats do not associate, so the compiler must be shown the vectors
    memset(lanes, 0, cython.sizeof(Lanes))
    for block in range(width // 32):
        for lane in range(32):
            lanes[lane] += sums[32 * block + lane] * sums[32 * block + lane] * output[32 * block + lane]
    for lane in range(8):
        zero += (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24])
    return zero


@cython.cfunc
@cython.nogil
def backward_side(
    fit: FitRef, color: cython.int, changes: cython.int, row: cython.int, slope: cython.float
) -> cython.void:
    width = fit.width
    sums: Floats = fit.sums[color]
    common: Floats = fit.common_gradient[color]
    output, output_gradient = (
        nth_row(fit.weights.output, row, width),
        nth_row(fit.gradients.output, row, width),
    )
    zero: cython.float = 0
    one: cython.float = 1
    for unit in range(width):
        clipped = sums[unit]
        output_gradient[unit] += slope * clipped * clipped
        sums[unit] = (slope + slope) * (clipped if clipped < one else zero) * output[unit]
    add_row(common, sums, 1, width)
    for index in range(changes):
        change = fit.changes[color][index]
        add_row(
            nth_row(fit.gradients.hidden, max(change, ~change), width), sums, 1 if change >= 0 else -1, width
        )


@cython.cfunc
@cython.nogil
def learn_sample(fit: FitRef, sample: SampleRef, board: Cells) -> cython.void:
    """The loss is the squared difference between the expected results that network and teacher give."""
    changes = list_changes(fit, board)
    us: cython.int = sample.turn & 1
    bucket = bucket_of(popcount(sample.occupied))
    output = fit.weights.output_biases[bucket]
    for side in range(2):
        output += forward_side(
            fit, us ^ side, changes, nth_row(fit.weights.output, 2 * bucket + side, fit.width)
        )
    expected = sigmoid(output)
    error = expected - sigmoid(cython.cast(cython.float, sample.score) / TEACHER_SCALE)
    fit.loss, fit.seen, fit.last_output = fit.loss + error * error, fit.seen + 1, output
    if fit.learning:
        slope: cython.float = 2 * error * expected * (1 - expected)
        fit.gradients.output_biases[bucket] += slope
        for side in range(2):
            backward_side(fit, us ^ side, changes, 2 * bucket + side, slope)


@cython.cfunc
@cython.nogil
def learn_family(fit: FitRef, family: Samples, count: cython.int) -> cython.void:
    for index in range(count):
        unpack(cython.address(family[index]), fit.boards[index])
    vote_on_common(fit, count)
    fit.views[0] = fit.views[1] = -1
    for index in range(count):
        learn_sample(fit, cython.address(family[index]), fit.boards[index])
    for color in range(2):
        settle_common(fit, color)

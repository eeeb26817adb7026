"""The way from a sample's sums to its output, and back: nnue/layers.py in floats."""

import cython

if not cython.compiled:
    from ..intrinsics import memset
    from ..nnue.inputs import in_vectors
    from ..nnue.shape import FIRST_UNITS, SECOND_UNITS
    from .types import FitRef, Floats, Lanes, Member, MemberRef
    from .vectors import add_four_rows, add_row, clipped, dot, nth_row


@cython.cfunc
@cython.nogil
def forward_later_layers(fit: FitRef, member: MemberRef) -> cython.float:
    weights, width = cython.address(fit.weights), fit.shape.width
    for unit in range(FIRST_UNITS):
        row: cython.int = member.bucket * FIRST_UNITS + unit
        value = clipped(
            dot(nth_row(weights.first, row, width), member.products, width) + weights.first_biases[row], -1, 1
        )
        member.first[unit] = value
        member.first_units[unit], member.first_units[FIRST_UNITS + unit] = clipped(value, 0, 1), value * value
    output: cython.float = 0
    for unit in range(SECOND_UNITS):
        row = member.bucket * SECOND_UNITS + unit
        value = dot(nth_row(weights.second, row, 2 * FIRST_UNITS), member.first_units, 2 * FIRST_UNITS)
        member.second_units[unit] = clipped(value + weights.second_biases[row], 0, 1)
        output += member.second_units[unit] * weights.last[row]
    return output


@cython.cfunc
@cython.nogil
def backward_later_layers(fit: FitRef, member: MemberRef, slope: cython.float) -> cython.void:
    """Adds to the products' gradient. That of the first layer's weights is left to `credit_first_layer`."""
    weights, gradients, width = cython.address(fit.weights), cython.address(fit.gradients), fit.shape.width
    slopes = cython.declare(Lanes)  # of the first layer's units
    memset(slopes, 0, cython.sizeof(Lanes))
    for unit in range(SECOND_UNITS):
        row: cython.int = member.bucket * SECOND_UNITS + unit
        gradients.last[row] += slope * member.second_units[unit]
        if 0 < member.second_units[unit] < 1:
            own: cython.float = slope * weights.last[row]
            gradients.second_biases[row] += own
            add_row(nth_row(gradients.second, row, 2 * FIRST_UNITS), member.first_units, own, 2 * FIRST_UNITS)
            add_row(slopes, nth_row(weights.second, row, 2 * FIRST_UNITS), own, 2 * FIRST_UNITS)
    for unit in range(FIRST_UNITS):
        value = member.first[unit]
        own = (value + value) * slopes[FIRST_UNITS + unit] + (value > 0) * slopes[unit]
        member.first_slopes[unit] = own * (value * value < 1)
    add_row(nth_row(gradients.first_biases, member.bucket, FIRST_UNITS), member.first_slopes, 1, FIRST_UNITS)
    for unit in range(0, FIRST_UNITS, 4):
        rows = nth_row(weights.first, member.bucket * FIRST_UNITS + unit, width)
        add_four_rows(fit.product_gradient, rows, width, nth_row(member.first_slopes, unit, 1), 1, width)


@cython.cfunc
@cython.nogil
def credit_first_layer(fit: FitRef, count: cython.int) -> cython.void:
    """Takes the family's members four at a time, where they have one bucket."""
    width, apart = fit.shape.width, cython.cast(cython.int, cython.sizeof(Member) // 4)
    index: cython.int = 0
    while index < count:
        member: MemberRef = cython.address(fit.members[index])
        alike: cython.bint = (
            index + 4 <= count and member.bucket == member[1].bucket == member[2].bucket == member[3].bucket
        )
        for unit in range(FIRST_UNITS):
            row = nth_row(fit.gradients.first, member.bucket * FIRST_UNITS + unit, width)
            if alike:
                add_four_rows(
                    row, member.products, apart, nth_row(member.first_slopes, unit, 1), apart, width
                )
            else:
                add_row(row, member.products, member.first_slopes[unit], width)
        index += 4 if alike else 1


@cython.cfunc
@cython.nogil
def forward_from_sums(fit: FitRef, member: MemberRef) -> cython.float:
    """The logit of the mover's expected result."""
    pairs = fit.shape.pairs
    for color in range(2):
        sums: Floats = member.sides[color].sums
        partners, products = (
            nth_row(sums, 1, fit.shape.partner),
            nth_row(member.products, color ^ member.turn, pairs),
        )
        for unit in range(in_vectors(pairs)):
            products[unit] = clipped(sums[unit], 0, 1) * clipped(partners[unit], 0, 1)
    output = dot(member.products, nth_row(fit.weights.output, member.bucket, 2 * pairs), 2 * pairs)
    output += fit.weights.output_biases[member.bucket]
    return output + forward_later_layers(fit, member) if fit.shape.is_deep else output


@cython.cfunc
@cython.nogil
def backward_to_products(fit: FitRef, member: MemberRef, slope: cython.float) -> cython.void:
    """`slope` is the gradient of the logit."""
    length: cython.int = 2 * fit.shape.pairs
    fit.gradients.output_biases[member.bucket] += slope
    add_row(nth_row(fit.gradients.output, member.bucket, length), member.products, slope, length)
    output = nth_row(fit.weights.output, member.bucket, length)
    for unit in range(in_vectors(length)):
        fit.product_gradient[unit] = slope * output[unit]
    if fit.shape.is_deep:
        backward_later_layers(fit, member, slope)


@cython.cfunc
@cython.nogil
@cython.inline
def pass_through(
    gradient: Floats, slopes: Floats, own: Floats, other: Floats, pairs: cython.int
) -> cython.void:
    zero: cython.float = 0
    one: cython.float = 1
    for unit in range(in_vectors(pairs)):
        slope: cython.float = slopes[unit] * clipped(other[unit], 0, 1)
        slope = slope if own[unit] > zero else zero
        gradient[unit] += slope if own[unit] < one else zero


@cython.cfunc
@cython.nogil
def backward_to_sums(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    pairs, partner = fit.shape.pairs, fit.shape.partner
    sums: Floats = member.sides[color].sums
    slopes = nth_row(fit.product_gradient, color ^ member.turn, pairs)
    gradient: Floats = member.sides[color].gradient
    pass_through(gradient, slopes, sums, nth_row(sums, 1, partner), pairs)
    pass_through(nth_row(gradient, 1, partner), slopes, nth_row(sums, 1, partner), sums, pairs)

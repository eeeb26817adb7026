"""The way from the sums to the output, and back: nnue/layers.py in floats.

It takes a run of members that have one bucket, as a matrix. That may spill into the next three, so the runs
of a family must be taken in order.
"""

import cython

if not cython.compiled:
    from ..intrinsics import memset
    from ..nnue.inputs import in_vectors
    from ..nnue.shape import FIRST_UNITS, SECOND_UNITS
    from .types import FitRef, Floats, Matrix, Member, MemberRef, SideRef
    from .vectors import add_product, add_row, clipped, dot, dot_products, matrix, nth_row, transposed


@cython.cfunc
@cython.nogil
@cython.inline
def of_each(field: Floats) -> Matrix:
    """A member's field, and the same of those that follow."""
    return matrix(field, cython.sizeof(Member) // cython.sizeof(cython.float))


@cython.cfunc
@cython.nogil
@cython.inline
def layer_of(values: Floats, bucket: cython.int, units: cython.int, length: cython.int) -> Matrix:
    return matrix(nth_row(values, bucket * units, length), length)


@cython.cfunc
@cython.nogil
def forward_later_layers(fit: FitRef, run: MemberRef, count: cython.int) -> cython.void:
    weights, width, bucket = cython.address(fit.weights), fit.shape.width, run.bucket
    layer = layer_of(weights.first, bucket, FIRST_UNITS, width)
    dot_products(of_each(run.first), of_each(run.products), count, layer, FIRST_UNITS, width)
    biases = nth_row(weights.first_biases, bucket, FIRST_UNITS)
    for index in range(count):
        member: MemberRef = cython.address(run[index])
        add_row(member.first, biases, 1, FIRST_UNITS)
        for unit in range(FIRST_UNITS):
            member.first[unit] = value = clipped(member.first[unit], -1, 1)
            member.first_units[unit] = clipped(value, 0, 1)
            member.first_units[FIRST_UNITS + unit] = value * value
    layer = layer_of(weights.second, bucket, SECOND_UNITS, 2 * FIRST_UNITS)
    dot_products(
        of_each(run.second_units), of_each(run.first_units), count, layer, SECOND_UNITS, 2 * FIRST_UNITS
    )
    biases, last = (
        nth_row(weights.second_biases, bucket, SECOND_UNITS),
        nth_row(weights.last, bucket, SECOND_UNITS),
    )
    for index in range(count):
        member = cython.address(run[index])
        for unit in range(SECOND_UNITS):
            member.second_units[unit] = clipped(member.second_units[unit] + biases[unit], 0, 1)
        for unit in range(SECOND_UNITS):
            member.output += member.second_units[unit] * last[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def within(slope: cython.float, value: cython.float, low: cython.float, high: cython.float) -> cython.float:
    """The slope before a clipping."""
    zero: cython.float = 0
    slope = slope if value > low else zero
    return slope if value < high else zero


@cython.cfunc
@cython.nogil
def backward_later_layers(fit: FitRef, run: MemberRef, count: cython.int) -> cython.void:
    weights, gradients = cython.address(fit.weights), cython.address(fit.gradients)
    width, bucket, last = fit.shape.width, run.bucket, nth_row(weights.last, run.bucket, SECOND_UNITS)
    for index in range(count):
        member: MemberRef = cython.address(run[index])
        add_row(
            nth_row(gradients.last, bucket, SECOND_UNITS), member.second_units, member.slope, SECOND_UNITS
        )
        for unit in range(SECOND_UNITS):
            member.second_slopes[unit] = within(member.slope * last[unit], member.second_units[unit], 0, 1)
        add_row(nth_row(gradients.second_biases, bucket, SECOND_UNITS), member.second_slopes, 1, SECOND_UNITS)
        memset(member.unit_slopes, 0, cython.sizeof(member.unit_slopes))
    slopes, length = of_each(run.second_slopes), cython.cast(cython.int, 2 * FIRST_UNITS)
    layer = layer_of(weights.second, bucket, SECOND_UNITS, length)
    add_product(of_each(run.unit_slopes), count, slopes, layer, SECOND_UNITS, length)
    layer = layer_of(gradients.second, bucket, SECOND_UNITS, length)
    add_product(layer, SECOND_UNITS, transposed(slopes), of_each(run.first_units), count, length)
    for index in range(count):
        member = cython.address(run[index])
        for unit in range(FIRST_UNITS):
            value = member.first[unit]
            slope = within(member.unit_slopes[unit], value, 0, 1)
            slope += (value + value) * member.unit_slopes[FIRST_UNITS + unit]
            member.first_slopes[unit] = within(slope, value, -1, 1)
        add_row(nth_row(gradients.first_biases, bucket, FIRST_UNITS), member.first_slopes, 1, FIRST_UNITS)
    slopes, layer = of_each(run.first_slopes), layer_of(weights.first, bucket, FIRST_UNITS, width)
    add_product(of_each(run.product_slopes), count, slopes, layer, FIRST_UNITS, width)
    layer = layer_of(gradients.first, bucket, FIRST_UNITS, width)
    add_product(layer, FIRST_UNITS, transposed(slopes), of_each(run.products), count, width)


@cython.cfunc
@cython.nogil
def forward_from_sums(fit: FitRef, member: MemberRef) -> cython.void:
    """The products, and the output but for the later layers."""
    pairs = fit.shape.pairs
    for color in range(2):
        sums: Floats = member.sides[color].sums
        partners = nth_row(sums, 1, fit.shape.partner)
        products = nth_row(member.products, color ^ member.turn, pairs)
        for unit in range(in_vectors(pairs)):
            products[unit] = clipped(sums[unit], 0, 1) * clipped(partners[unit], 0, 1)
    member.output = dot(member.products, nth_row(fit.weights.output, member.bucket, 2 * pairs), 2 * pairs)
    member.output += fit.weights.output_biases[member.bucket]


@cython.cfunc
@cython.nogil
def backward_to_products(fit: FitRef, run: MemberRef, count: cython.int) -> cython.void:
    length: cython.int = 2 * fit.shape.pairs
    output = nth_row(fit.weights.output, run.bucket, length)
    gradient = nth_row(fit.gradients.output, run.bucket, length)
    for index in range(count):
        member: MemberRef = cython.address(run[index])
        slope = member.slope
        fit.gradients.output_biases[run.bucket] += slope
        add_row(gradient, member.products, slope, in_vectors(length))
        for unit in range(in_vectors(length)):
            member.product_slopes[unit] = slope * output[unit]
    if fit.shape.is_deep:
        backward_later_layers(fit, run, count)


@cython.cfunc
@cython.nogil
@cython.inline
def pass_through(
    gradient: Floats, slopes: Floats, own: Floats, other: Floats, pairs: cython.int, adds: cython.bint
) -> cython.void:
    for unit in range(in_vectors(pairs)):
        slope = within(slopes[unit] * clipped(other[unit], 0, 1), own[unit], 0, 1)
        gradient[unit] = gradient[unit] + slope if adds else slope


@cython.cfunc
@cython.nogil
def backward_to_sums(fit: FitRef, member: MemberRef, color: cython.int) -> cython.void:
    pairs, partner = fit.shape.pairs, fit.shape.partner
    side: SideRef = cython.address(member.sides[color])
    slopes, partners = (
        nth_row(member.product_slopes, color ^ member.turn, pairs),
        nth_row(side.sums, 1, partner),
    )
    pass_through(side.gradient, slopes, side.sums, partners, pairs, side.has_gradient)
    adds: cython.bint = side.has_gradient or not partner
    pass_through(nth_row(side.gradient, 1, partner), slopes, partners, side.sums, pairs, adds)

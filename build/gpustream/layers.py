"""From the pupil's clipped sums to its logit and back, as in engine/core/nnue/layers.py.

The weights come rounded as in a file, and so do the products. The gradient passes all rounding.
"""

import triton
import triton.language as tl

from coachwhip.engine.core.nnue import shape as fixed

from .groups import span_of
from .sums import factors_of

UNITS = tl.constexpr(fixed.FIRST_UNITS)
BY_HIDDEN, BY_OUTPUT = tl.constexpr(1 / fixed.HIDDEN_ONE), tl.constexpr(1 / fixed.OUTPUT_ONE)
BY_LAYER, BY_UNIT = tl.constexpr(1 / fixed.LAYER_ONE), tl.constexpr(1 / fixed.UNIT_ONE)
HIDDEN_ONE = tl.constexpr(fixed.HIDDEN_ONE)
PRODUCT_STEP = tl.constexpr(1 << fixed.PRODUCT_SHIFT + fixed.BYTE_SHIFT)
BY_PRODUCT = tl.constexpr(PRODUCT_STEP.value / fixed.HIDDEN_ONE**2)


@triton.jit
def in_bytes(products: tl.tensor) -> tl.tensor:
    return tl.floor(products * (1 / PRODUCT_STEP) + 0.5)


@triton.jit
def of_bucket(part: tl.tensor, bucket: tl.tensor) -> tl.tensor:
    return tl.load(part + bucket * UNITS + tl.arange(0, UNITS)[None, :]).to(tl.float32)


@triton.jit
def second_at(bucket: tl.tensor) -> tl.tensor:
    """By unit and input, the weights of the clipped inputs. Those of the squared ones are UNITS further."""
    return (bucket * UNITS + tl.arange(0, UNITS)[:, None]) * 2 * UNITS + tl.arange(0, UNITS)[None, :]


@triton.jit
def second_layer(firsts: tl.tensor, second: tl.tensor, biases: tl.tensor, bucket: tl.tensor) -> tl.tensor:
    """Before it is clipped."""
    total = tl.dot(tl.maximum(firsts, 0).to(tl.float16), tl.trans(tl.load(second + second_at(bucket))))
    total += tl.dot((firsts * firsts).to(tl.float16), tl.trans(tl.load(second + second_at(bucket) + UNITS)))
    return total * BY_LAYER + of_bucket(biases, bucket) * BY_UNIT


@triton.jit
def forward(
    sums: tl.tensor,
    order: tl.tensor,
    bounds: tl.tensor,
    output: tl.tensor,
    first: tl.tensor,
    second: tl.tensor,
    last: tl.tensor,
    first_biases: tl.tensor,
    second_biases: tl.tensor,
    output_biases: tl.tensor,
    first_units: tl.tensor,
    logits: tl.tensor,
    width: tl.constexpr,
    rows: tl.constexpr,
    block: tl.constexpr,
) -> None:
    bucket, start, end = span_of(bounds, tl.program_id(0), rows)
    if start < end:
        at = tl.load(order + tl.minimum(start + tl.arange(0, rows), end - 1))
        units, inner = tl.arange(0, UNITS)[None, :], tl.arange(0, block)
        total, direct = tl.zeros([rows, UNITS], tl.float32), tl.zeros([rows, block], tl.float32)
        for step in range(0, width, block):
            one, other = factors_of(sums, at, step, width // 2, block)
            products = in_bytes(one * other)
            direct += products * tl.load(output + bucket * width + step + inner[None, :]).to(tl.float32)
            weights = tl.load(first + (bucket * UNITS + units) * width + step + inner[:, None])
            total = tl.dot(products.to(tl.float16), weights, total)
        total = total * (BY_PRODUCT * BY_LAYER)
        firsts = tl.clamp(total + of_bucket(first_biases, bucket) * BY_UNIT, -1, 1)
        tl.store(first_units + at[:, None] * UNITS + units, firsts)
        seconds = tl.clamp(second_layer(firsts, second, second_biases, bucket), 0, 1)
        logit = (tl.sum(direct, 1) * BY_PRODUCT + tl.load(output_biases + bucket) * BY_HIDDEN) * BY_OUTPUT
        tl.store(logits + at, logit + tl.sum(seconds * of_bucket(last, bucket), 1) * BY_LAYER)


@triton.jit
def add_to(gradient: tl.tensor, values: tl.tensor) -> None:
    tl.atomic_add(gradient, values, sem="relaxed")


@triton.jit
def back_to_first(
    logit_slopes: tl.tensor,
    first_units: tl.tensor,
    order: tl.tensor,
    bounds: tl.tensor,
    second: tl.tensor,
    last: tl.tensor,
    second_biases: tl.tensor,
    of_second: tl.tensor,
    of_last: tl.tensor,
    of_first_biases: tl.tensor,
    of_second_biases: tl.tensor,
    of_output_biases: tl.tensor,
    first_slopes: tl.tensor,
    rows: tl.constexpr,
) -> None:
    """Adds to the gradient `of` each small part, and leaves the slopes of the first units."""
    bucket, start, end = span_of(bounds, tl.program_id(0), rows)
    if start < end:
        places, units = start + tl.arange(0, rows), tl.arange(0, UNITS)
        at = tl.load(order + places, places < end, 0)
        slope = tl.load(logit_slopes + at, places < end, 0.0)
        firsts = tl.load(first_units + at[:, None] * UNITS + units[None, :])
        seconds = second_layer(firsts, second, second_biases, bucket)
        add_to(of_output_biases + bucket, tl.sum(slope))
        add_to(of_last + bucket * UNITS + units, tl.sum(slope[:, None] * tl.clamp(seconds, 0, 1), 0))
        back = tl.where((seconds > 0) & (seconds < 1), slope[:, None] * of_bucket(last, bucket) * BY_LAYER, 0)
        add_to(of_second_biases + bucket * UNITS + units, tl.sum(back, 0))
        back = back.to(tl.float16)
        add_to(of_second + second_at(bucket), tl.dot(tl.trans(back), tl.maximum(firsts, 0).to(tl.float16)))
        add_to(
            of_second + second_at(bucket) + UNITS, tl.dot(tl.trans(back), (firsts * firsts).to(tl.float16))
        )
        further = tl.where(firsts > 0, tl.dot(back, tl.load(second + second_at(bucket))), 0)
        further += 2 * firsts * tl.dot(back, tl.load(second + second_at(bucket) + UNITS))
        further = tl.where(tl.abs(firsts) < 1, further * BY_LAYER, 0)
        add_to(of_first_biases + bucket * UNITS + units, tl.sum(further, 0))
        tl.store(first_slopes + at[:, None] * UNITS + units[None, :], further, (places < end)[:, None])


@triton.jit
def back_to_sums(
    logit_slopes: tl.tensor,
    first_slopes: tl.tensor,
    sums: tl.tensor,
    order: tl.tensor,
    bounds: tl.tensor,
    view_places: tl.tensor,
    output: tl.tensor,
    first: tl.tensor,
    of_output: tl.tensor,
    of_first: tl.tensor,
    sum_slopes: tl.tensor,
    width: tl.constexpr,
    job_rows: tl.constexpr,
    rows: tl.constexpr,
    block: tl.constexpr,
) -> None:
    """For one block of products."""
    bucket, start, end = span_of(bounds, tl.program_id(1), job_rows)
    if start < end:
        step, units, inner = tl.program_id(0) * block, tl.arange(0, UNITS), tl.arange(0, block)
        first_at = (bucket * UNITS + units[:, None]) * width + step + inner[None, :]
        weights = tl.load(first + first_at)
        direct = tl.load(output + bucket * width + step + inner[None, :]).to(tl.float32) * BY_OUTPUT
        to_first, to_output = tl.zeros([UNITS, block], tl.float32), tl.zeros([rows, block], tl.float32)
        for row in range(start, end, rows):
            places = row + tl.arange(0, rows)
            at, real = tl.load(order + tl.minimum(places, end - 1)), (places < end)[:, None]
            slope = tl.load(logit_slopes + at[:, None], real, 0.0)
            back = tl.load(first_slopes + at[:, None] * UNITS + units[None, :], real, 0.0)
            one, other = factors_of(sums, at, step, width // 2, block)
            products = in_bytes(one * other)
            to_first = tl.dot(tl.trans(back), products.to(tl.float16), to_first)
            to_output += slope * products
            further = (tl.dot(back, weights) * BY_LAYER + slope * direct) * BY_HIDDEN
            to_one, to_other = further * other, further * one
            place = tl.load(view_places + 2 * at + step // (width // 2))[:, None]
            target = (
                sum_slopes + place * width + tl.program_id(0) % (width // 2 // block) * block + inner[None, :]
            )
            tl.store(target, tl.where((one > 0) & (one < HIDDEN_ONE), to_one, 0), real)
            tl.store(target + width // 2, tl.where((other > 0) & (other < HIDDEN_ONE), to_other, 0), real)
        add_to(of_first + first_at, to_first * BY_PRODUCT)
        add_to(of_output + bucket * width + step + inner, tl.sum(to_output, 0) * BY_PRODUCT)

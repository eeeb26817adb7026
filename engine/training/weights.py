"""The weights of a fit, which are floats in one array: how they begin, and how they become a network."""

import random
from array import array
from itertools import accumulate, cycle, pairwise
from typing import NamedTuple

from coachwhip.engine.core.nnue.shape import (
    HIDDEN_ONE,
    INPUTS,
    KING_ZONES,
    MAX_HIDDEN_WEIGHT,
    OUTPUT_BUCKETS,
    OUTPUT_ONE,
)
from coachwhip.engine.search.network import pack_network


class Layout(NamedTuple):
    """Where each part of `Layers` in core/fit/types.py lies."""

    shared: slice
    biases: slice
    output: slice
    output_biases: slice
    zones: slice


def layout(width: int) -> Layout:
    sizes = [INPUTS * width, width, 2 * OUTPUT_BUCKETS * width, OUTPUT_BUCKETS, KING_ZONES * INPUTS * width]
    return Layout(*(slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))))


def zeros(count: int) -> "array[float]":
    return array("f", bytes(4 * count))


def first_state(width: int, rng: random.Random) -> "array[float]":
    """All zones start alike, and so do all buckets. The optimiser's two running means start at 0."""
    shared = [rng.gauss(0, 0.03) for _ in range(INPUTS * width)]
    output = [rng.gauss(0, 0.05) for _ in range(2 * width)]
    state = array("f", shared + [0.1] * width + output * OUTPUT_BUCKETS)
    return state + zeros(3 * layout(width).zones.stop - len(state))


def quantised(state: "array[float]", width: int) -> bytes:
    """The network's file."""
    shared, biases, output, output_biases, zones = (state[part] for part in layout(width))
    hidden = (round((both + own) * HIDDEN_ONE) for both, own in zip(cycle(shared), zones))
    weights = array("h", [max(-MAX_HIDDEN_WEIGHT, min(weight, MAX_HIDDEN_WEIGHT)) for weight in hidden])
    for layer, one in (biases, HIDDEN_ONE), (output, OUTPUT_ONE), (output_biases, HIDDEN_ONE * OUTPUT_ONE):
        weights.extend(round(weight * one) for weight in layer)
    return pack_network(width, weights.tobytes())

"""The state of a fit, which is floats in one array: how it begins, and how it becomes a network.

The weights come first, then Adam's running means of their gradient and of its square. Each of the three has
the network's parts, with what each zone or bucket has of its own, and then for each part what all share.
"""

import random
from array import array
from itertools import cycle
from operator import sub

from coachwhip.engine.core.nnue.shape import INPUTS
from coachwhip.engine.search.network import pack_network, unpacked
from coachwhip.engine.search.shape import Shape

# How new weights start: the mean and the spread.
FRESH = {
    "hidden": (0.0, 0.03),
    "biases": (0.1, 0.0),
    "output": (0.0, 0.05),
    "first": (0.0, 0.08),
    "second": (0.0, 0.25),
    "first_biases": (0.0, 0.1),
    "second_biases": (0.3, 0.0),
}
TWIN_SPREAD = 0.01  # parts the two copies of a sum that was squared, or they would learn alike for ever


def shared_spans(shape: Shape) -> dict[str, slice]:
    spans, start = {}, (shape.size + 15) // 16 * 16  # aligned for vector instructions
    for name, part in shape.parts.items():
        spans[name] = slice(start, start := start + part.size)
    return spans


def weight_count(shape: Shape) -> int:
    return int(shared_spans(shape)["output_biases"].stop)


def zeros(count: int) -> "array[float]":
    return array("f", bytes(4 * count))


def first_state(shape: Shape, rng: random.Random) -> "array[float]":
    """All zones start alike, and so do all buckets. The later layers start by adding nothing."""
    state, parts = zeros(3 * weight_count(shape)), shape.parts
    for name, (mean, spread) in FRESH.items():
        state[shared_spans(shape)[name]] = array(
            "f", [rng.gauss(mean, spread) for _ in range(parts[name].size)]
        )
    return state


def _copy_columns(
    target: "array[float]", rows: "array[float]", old: Shape, new: Shape, length: int, new_length: int
) -> None:
    """Copies the start of each half of each row. Rows of sums have two halves even if they are one."""
    for row in range(len(rows) // length):
        for half in range(2):
            source, start = (
                row * length + half * (length - old.pairs),
                row * new_length + half * (new_length - new.pairs),
            )
            target[start : start + old.pairs] = rows[source : source + old.pairs]


def state_from(old: Shape, weights: bytes, new: Shape, rng: random.Random) -> "array[float]":
    """A state of shape `new` that scores as the network does. What it has beyond that adds nothing yet."""
    if new.pairs < old.pairs or new.zones < old.zones or new.deep < old.deep or new.threats < old.threats:
        raise ValueError(f"a network can only grow, and {old} does not fit into {new}")
    state, spans, stored = first_state(new, rng), shared_spans(new), unpacked(old, weights)
    rows = {
        "hidden": (old.width, new.width),
        "biases": (old.width, new.width),
        "output": (2 * old.pairs, 2 * new.pairs),
        "first": (old.width, new.width),
    }
    zones = {new.zone_of(king): old.zone_of(king) for king in range(64) if king % 8 < 4}
    for name, part in old.parts.items():
        if not part.size:
            continue
        values = array("f", [weight / part.one for weight in stored[part.span]])
        groups = []
        for group in range(new.parts[name].groups):
            source = zones[group] if name == "hidden" else group
            block = values[source * part.size : (source + 1) * part.size]
            groups.append(zeros(new.parts[name].size) if name in ("output", "first") else state[spans[name]])
            if name in rows:
                _copy_columns(groups[-1], block, old, new, *rows[name])
            elif name == "threats":
                for column in range(old.threats):
                    groups[-1][column :: new.threats] = block[column :: old.threats]
            else:
                groups[-1] = block
        state[spans[name]] = shared = array(
            "f", [sum(column) / len(groups) for column in zip(*groups, strict=True)]
        )
        state[new.parts[name].span] = array("f", [own for group in groups for own in map(sub, group, shared)])
    if new.deep > old.deep:
        for row in range(spans["hidden"].start, spans["hidden"].start + INPUTS * new.width, new.width):
            for unit in range(row, row + old.pairs):
                state[unit] += (step := rng.gauss(0, TWIN_SPREAD))
                state[unit + new.pairs] -= step
    return state


def quantised(state: "array[float]", shape: Shape) -> bytes:
    """The network's file."""
    weights, spans = array("h"), shared_spans(shape)
    for name, (_, _, _, one, most) in (parts := shape.parts).items():
        merged = [
            round((shared + own) * one)
            for shared, own in zip(cycle(state[spans[name]]), state[parts[name].span])
        ]
        weights.extend(
            [weight if -most < weight < most else most if weight > 0 else -most for weight in merged]
        )
    return pack_network(shape, weights)

"""A fit after a whole epoch or round: a line of JSON, then the state of weights.py as 32-bit floats.

Formats 1 and 2 are of shallow networks. Each third of their state has the shared rows of `hidden`, then the
other parts, and in format 2 what each of eight zones adds to those rows.
"""

import json
import zlib
from array import array
from pathlib import Path

from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.weights import shared_spans, weight_count, zeros

FORMAT = 3
OLD_SHAPE = {"zones": 8, "deep": False, "byte_rows": False, "threats": 0}

Job = dict[str, float]  # the shape's fields, the settings, and checksums of the inputs


def write_checkpoint(path: Path, job: Job, epochs_done: int, state: "array[float]") -> None:
    header = {"job": {"coachwhip_fit": FORMAT, **job}, "epochs_done": epochs_done, "crc": zlib.crc32(state)}
    with replacing(path) as file:
        file.write(json.dumps(header).encode() + b"\n")
        file.write(state)


def _stored_count(version: int, shape: Shape) -> int:
    hidden = shape.parts["hidden"]
    return (
        {1: shape.size - hidden.span.stop, 2: shape.size}[version] + hidden.size
        if version < FORMAT
        else weight_count(shape)
    )


def _migrated(stored: "array[float]", shape: Shape) -> "array[float]":
    """What is new adds nothing yet. It borrows mean squares, or its first steps would be leaps."""
    state, spans, hidden, length = zeros(0), shared_spans(shape), shape.parts["hidden"], len(stored) // 3
    for third in range(3):
        old, new = stored[third * length : (third + 1) * length], zeros(weight_count(shape))
        zones_start = hidden.size + shape.size - hidden.span.stop
        new[spans["hidden"]], new[hidden.span.stop : shape.size] = (
            old[: hidden.size],
            old[hidden.size : zones_start],
        )
        if zones := old[zones_start:] or (third == 2 and old[: hidden.size] * hidden.groups):
            new[hidden.span] = zones
        for name, part in shape.parts.items():
            if third == 2 and name != "hidden":
                blocks = [new[part.start + group * part.size :][: part.size] for group in range(part.groups)]
                new[spans[name]] = array("f", map(sum, zip(*blocks, strict=True)))
        state += new
    return state


def read_checkpoint(path: Path, job: Job, shape: Shape) -> tuple[int, "array[float]"]:
    """The epochs that are done, and the state."""
    line, _, data = path.read_bytes().partition(b"\n")
    try:
        header = json.loads(line)
        version, epochs_done = header["job"].pop("coachwhip_fit"), header["epochs_done"]
        intact = header["crc"] == zlib.crc32(data) and type(epochs_done) is int and epochs_done > 0
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        intact = False
    if intact and version not in (1, 2, FORMAT):
        raise ValueError(f"{path} (format {version}) needs a newer Coachwhip")
    if intact and OLD_SHAPE | header["job"] != job:
        raise ValueError(f"{path} is from other samples or settings: delete it to start again")
    if (
        not intact
        or epochs_done > job.get("epochs", epochs_done)
        or len(data) != 12 * _stored_count(version, shape)
    ):
        raise ValueError(f"{path} is damaged: delete it to start again")
    state = array("f", data)
    return epochs_done, state if version == FORMAT else _migrated(state, shape)

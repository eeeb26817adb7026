"""A fit after a whole epoch: a line of JSON, then the optimiser's state as 32-bit floats.

The state is the weights, the running mean of their gradient, and that of its square, each laid out as in
weights.py. In format 1 each of the three ends before the zones.
"""

import json
import zlib
from array import array
from pathlib import Path

from coachwhip.engine.core.nnue.shape import KING_ZONES
from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.training.weights import layout, zeros

FORMAT = 2

Job = dict[str, float]  # the settings, and a checksum of the samples


def write_checkpoint(path: Path, job: Job, epochs_done: int, state: "array[float]") -> None:
    data = state.tobytes()
    header = {"job": {"coachwhip_fit": FORMAT, **job}, "epochs_done": epochs_done, "crc": zlib.crc32(data)}
    with replacing(path) as file:
        file.write(json.dumps(header).encode() + b"\n" + data)


def _with_zones(state: "array[float]", width: int) -> "array[float]":
    """The zones add nothing yet. They take over the shared squares, or their first steps would be leaps."""
    parts = layout(width)
    size = parts.zones.start
    weights, means, squares = state[:size], state[size : 2 * size], state[2 * size :]
    nothing = zeros(parts.zones.stop - size)
    return weights + nothing + means + nothing + squares + squares[parts.shared] * KING_ZONES


def read_checkpoint(path: Path, job: Job) -> tuple[int, "array[float]"]:
    """The epochs that are done, and the state."""
    line, _, data = path.read_bytes().partition(b"\n")
    try:
        header = json.loads(line)
        version, epochs_done = header["job"].pop("coachwhip_fit"), header["epochs_done"]
        intact = header["crc"] == zlib.crc32(data) and type(epochs_done) is int and epochs_done > 0
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        intact = False
    if intact and version not in (1, FORMAT):
        raise ValueError(f"{path} (format {version}) needs a newer Coachwhip")
    if intact and header["job"] != job:
        raise ValueError(f"{path} is from other samples or settings: delete it to start again")
    width = int(job["width"])
    zones = layout(width).zones
    if (
        not intact
        or epochs_done > job["epochs"]
        or len(data) != 12 * (zones.start if version == 1 else zones.stop)
    ):
        raise ValueError(f"{path} is damaged: delete it to start again")
    state = array("f", data)
    return epochs_done, _with_zones(state, width) if version == 1 else state

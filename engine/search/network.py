"""The network's file.

Little-endian: the magic `CWNN`, then as 32-bit numbers the format version, the hidden layer's size and the
CRC-32 of the rest. The rest is 16-bit weights, laid out as the struct `Weights` of core/search/types.py.
Format 1 has the rows of one king zone, which then serve them all. A network smaller than the engine's is
padded with zeros. Neither changes a score.
"""

import struct
import zlib
from functools import cache
from pathlib import Path

from coachwhip.engine.core.chess import Network
from coachwhip.engine.core.nnue.shape import HIDDEN, INPUTS, KING_ZONES, OUTPUT_BUCKETS

BUILT_IN = Path(__file__).with_name("coachwhip.nnue")
MAGIC = b"CWNN"
FORMAT = 2
ZONES_BY_FORMAT = {1: 1, FORMAT: KING_ZONES}
LATER_ROWS = 1 + 2 * OUTPUT_BUCKETS  # the biases and the outputs
_HEADER = struct.Struct("<4sIII")


def pack_network(width: int, weights: bytes) -> bytes:
    return _HEADER.pack(MAGIC, FORMAT, width, zlib.crc32(weights)) + weights


def read_network(path: str | Path) -> Network:
    with open(path, "rb") as file:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(MAGIC):
            raise ValueError(f"{path} is not a Coachwhip network")
        _, version, width, checksum = _HEADER.unpack(header)
        if version not in ZONES_BY_FORMAT or width > HIDDEN:
            raise ValueError(f"{path} (format {version}, {width} hidden units) needs a newer Coachwhip")
        zones, row = ZONES_BY_FORMAT[version], 2 * width
        size = (zones * INPUTS + LATER_ROWS) * row + 2 * OUTPUT_BUCKETS
        weights = file.read(size + 1)
    if len(weights) != size or zlib.crc32(weights) != checksum:
        raise ValueError(f"{path} is damaged: its checksum is wrong")
    weights = weights[: INPUTS * row] * (KING_ZONES - zones) + weights
    if width < HIDDEN:
        rows, padding = KING_ZONES * INPUTS + LATER_ROWS, bytes(2 * HIDDEN - row)
        weights = padding.join(
            [*(weights[n * row : (n + 1) * row] for n in range(rows)), weights[rows * row :]]
        )
    return Network(weights)


@cache
def built_in_network() -> Network:
    return read_network(BUILT_IN)

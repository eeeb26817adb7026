"""The network's file.

Little-endian: the magic `CWNN`, then as 32-bit numbers the format version, the hidden layer's size and the
CRC-32 of the rest. From format 3 on the rest begins with the shape's name, in 64 bytes. Formats 1 and 2 are
shallow, with one king zone and with eight. Then come 16-bit weights, laid out as shape.py says.

Formats 4 and 5 are laid out as 3 is. Format 5 adds shapes whose first weights are bytes, and is scored
coarsely: the products, and the layer after them, are rounded to bytes.
"""

import struct
import zlib
from array import array
from functools import cache
from itertools import product
from pathlib import Path

from coachwhip.engine.core.chess import Network
from coachwhip.engine.core.nnue.shape import MAX_WIDTH, THREAT_STEP, WIDTH_STEP
from coachwhip.engine.search.shape import ZONE_MAPS, Shape

BUILT_IN = Path(__file__).with_name("coachwhip.nnue")
MAGIC = b"CWNN"
FORMAT = 5
FIRST_COARSE_FORMAT = 5
ZONES_BY_FORMAT = {1: 1, 2: 8}
NAME_SIZE = 64
_HEADER = struct.Struct("<4sIII")


def _name(shape: Shape) -> bytes:
    return str(shape).encode().ljust(NAME_SIZE)


def pack_network(shape: Shape, weights: "array[int]") -> bytes:
    count = shape.byte_count
    rest = _name(shape) + array("b", weights[:count]).tobytes() + weights[count:].tobytes()
    return _HEADER.pack(MAGIC, FORMAT, shape.width, zlib.crc32(rest)) + rest


def _read(path: str | Path) -> tuple[Shape, bytes, int]:
    with open(path, "rb") as file:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(MAGIC):
            raise ValueError(f"{path} is not a Coachwhip network")
        _, version, width, checksum = _HEADER.unpack(header)
        if not 1 <= version <= FORMAT or width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
            raise ValueError(f"{path} (format {version}, {width} hidden units) needs a newer Coachwhip")
        if version not in ZONES_BY_FORMAT:
            name = file.read(NAME_SIZE)
            choices = ZONE_MAPS, (False, True), (False, True), range(0, width // 2 + 1, THREAT_STEP)
            known = (Shape(width, *rest) for rest in product(*choices))
            shape = next((shape for shape in known if _name(shape) == name), None)
            if shape is None:
                named = name.decode("latin-1").strip()
                raise ValueError(f"{path} is damaged, or its shape needs a newer Coachwhip: {named!r}")
        else:
            name, shape = b"", Shape(width, ZONES_BY_FORMAT[version])
        length = 2 * shape.size - shape.byte_count
        weights = file.read(length + 1)
    if len(weights) != length or zlib.crc32(weights, zlib.crc32(name)) != checksum:
        raise ValueError(f"{path} is damaged: its checksum is wrong")
    return shape, weights, version


def read_weights(path: str | Path) -> tuple[Shape, bytes]:
    return _read(path)[:2]


def unpacked(shape: Shape, weights: bytes) -> "array[int]":
    count = shape.byte_count
    return array("h", array("b", weights[:count])) + array("h", weights[count:])


def read_network(path: str | Path) -> Network:
    shape, weights, version = _read(path)
    return Network(shape, weights, coarse=version >= FIRST_COARSE_FORMAT)


@cache
def built_in_network() -> Network:
    return read_network(BUILT_IN)

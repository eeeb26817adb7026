"""Files of labelled positions: a 32-byte header, then samples as in core/samples/types.py."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from coachwhip.engine.core.chess import Move, sample_of_line
from coachwhip.engine.rules.pieces import SquareSet
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.files import replacing

SAMPLE_SIZE = 32
HEADER = b"Coachwhip samples 1\n".ljust(SAMPLE_SIZE, b"\0")
OCCUPIED, PIECES, SCORE, TURN, STARTS_FAMILY = slice(0, 8), slice(8, 24), 24, 26, 27  # a sample's bytes
MAX_SCORE = 3000

_read_move = cache(Move.from_uci)


def family(position: Position, lines: Iterable[tuple[int, Sequence[str]]]) -> bytes:
    """Samples from a teacher's lines, each a score and its moves: the position where each comes to rest.

    One search then labels many positions, and siblings teach what the search needs most: their differences.
    """
    samples = b""
    for score, moves in lines:
        bounded = max(-MAX_SCORE, min(score, MAX_SCORE))
        samples += sample_of_line(position, list(map(_read_move, moves)), bounded, not samples)
    return samples


def write_samples(path: Path, samples: bytes) -> None:
    with replacing(path) as file:
        file.write(HEADER + samples)


def read_samples(path: Path) -> bytes:
    data = path.read_bytes()
    if not data.startswith(HEADER):
        raise ValueError(f"{path} is not a file of samples that this release reads")
    if len(data) % SAMPLE_SIZE:
        raise ValueError(f"{path} is cut off: delete it, and label its positions again")
    return data[SAMPLE_SIZE:]


def unpack_sample(sample: bytes) -> tuple[bytes, bool, int]:
    """The piece on each square, the side to move and its score."""
    pieces, codes = bytearray(64), int.from_bytes(sample[PIECES], "little")
    for square in SquareSet(int.from_bytes(sample[OCCUPIED], "little")):
        codes, pieces[square] = divmod(codes, 16)
    return bytes(pieces), bool(sample[TURN]), int.from_bytes(sample[SCORE:TURN], "little", signed=True)

"""Opens one Syzygy file: reads its header, and checks all that the prober will rely on."""

import math
import struct
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from coachwhip.engine.core.chess import TableFile, leading_pawn_placings
from coachwhip.engine.core.rules.constants import KING, PAWN
from coachwhip.engine.lookup.small import mapping_of
from coachwhip.engine.rules.pieces import CODES_BY_SYMBOL

RESULTS, DISTANCES = ".rtbw", ".rtbz"
MAGICS = {RESULTS: b"\x71\xe8\x23\x5d", DISTANCES: b"\xd7\x66\x0c\xa5"}
CHECKSUM_SIZE = 16
THREE_MEN_PLACINGS, KING_PLACINGS = 31332, 462

# A part's flags.
BLACK_TO_MOVE, MAPPED, WINS_IN_PLIES, LOSSES_IN_PLIES, WIDE_MAP, CONSTANT = 1, 2, 4, 8, 16, 128


@dataclass
class Part:
    """See the struct in core/endings/syzygytypes.py."""

    men: list[int]
    group_sizes: list[int] = field(default_factory=list)
    factors: list[int] = field(default_factory=list)
    size: int = 1
    flags: int = 0
    constant: int = -1
    block_bits: int = 0
    span_bits: int = 0
    markers: int = 0
    marker_count: int = 0
    lengths: int = 0
    length_count: int = 0
    blocks: int = 0
    block_count: int = 0
    shortest_code: int = 0
    first_codes: list[int] = field(default_factory=list)
    first_symbols: tuple[int, ...] = ()
    pairs: int = 0
    symbol_count: int = 0
    maps: list[tuple[int, ...]] = field(default_factory=list)  # of values to distances, for four results


def _group(part: Part, order: list[int], file: int) -> None:
    """`order` says which digit of the index the leading group is, and which the other side's pawns."""
    men, like = part.men, Counter(part.men)
    pawns = men[0] // 2 == PAWN
    unlike = any(count == 1 and piece // 2 != KING for piece, count in like.items())
    leading = like[men[0]] if pawns else 3 if unlike else 2
    part.group_sizes = sizes = [leading, *(len(list(run)) for _, run in groupby(men[leading:]))]
    placings = [
        leading_pawn_placings(leading, file) if pawns else THREE_MEN_PLACINGS if unlike else KING_PLACINGS
    ]
    for group in range(1, len(sizes)):
        placings.append(math.comb((48 if group < len(order) else 64) - sum(sizes[:group]), sizes[group]))
    pawn_count = sum(piece // 2 == PAWN for piece in men)
    in_order = all(piece // 2 == PAWN for piece in men[:pawn_count]) and (
        not pawns or len(set(men[:leading])) == 1
    )
    if not in_order or max(order) >= len(sizes) or len(set(order)) < len(order):
        raise ValueError("its header is damaged")
    part.factors, others = [0] * len(sizes), iter(range(len(order), len(sizes)))
    for digit in range(len(sizes)):
        group = order.index(digit) if digit in order else next(others)
        part.factors[group], part.size = part.size, part.size * placings[group]


class Table:
    """Raises ValueError or OSError for a file that cannot be used."""

    def __init__(self, path: Path) -> None:
        with open(path, "rb") as file:
            handle, size = mapping_of(file)
            if size % 64 != CHECKSUM_SIZE:
                raise ValueError("it is cut off")
            self.file = TableFile(handle, size)
        self._at = 0
        if bytes(self._take("4Bx")) != MAGICS[path.suffix]:
            raise ValueError("it is not a Syzygy table")
        white, black = path.stem.split("v")
        sides = 2 if path.suffix == RESULTS and white != black else 1
        self.parts = self._read_men(white, black, sides)
        self._align(2)
        for part in self.parts:
            self._read_coding(part)
        for part in self.parts if path.suffix == DISTANCES else ():
            self._read_maps(part)
        self._align(2)
        self._locate_data(size)
        for index, part in enumerate(self.parts):
            self.file.describe_part(index % sides, index // sides, part)

    def _take(self, layout: str) -> tuple[int, ...]:
        size = struct.calcsize(f"<{layout}")
        return struct.unpack(f"<{layout}", self.file.read(self._skip(size), size))

    def _skip(self, size: int) -> int:
        self._at += size
        return self._at - size

    def _align(self, boundary: int) -> None:
        self._at += -self._at % boundary

    def _read_men(self, white: str, black: str, sides: int) -> list[Part]:
        named = [
            sorted(CODES_BY_SYMBOL[letter] for letter in a + b.lower())
            for a, b in ((white, black), (black, white))
        ]
        parts: list[Part] = []
        for file in range(4 if "P" in white + black else 1):
            order, men = (
                self._take("2B" if "P" in white and "P" in black else "B"),
                self._take(f"{len(named[0])}B"),
            )
            for shift in (0, 4)[:sides]:
                part = Part([2 * (byte >> shift & 7) + (not byte >> shift & 8) for byte in men])
                parts.append(part)
                other_leader = "P" in white + black and part.men[0] != parts[0].men[0]
                if sorted(part.men) not in named or sorted(part.men) != sorted(parts[0].men) or other_leader:
                    raise ValueError("it does not hold the men that its name says")
                _group(part, [byte >> shift & 15 for byte in order], file)
        return parts

    def _read_coding(self, part: Part) -> None:
        (part.flags,) = self._take("B")
        if part.flags & CONSTANT:
            (part.constant,) = self._take("B")
            return
        part.block_bits, part.span_bits, spare, part.block_count, longest, part.shortest_code = self._take(
            "3BI2B"
        )
        if not (
            1 <= part.shortest_code <= longest <= 32 and part.block_bits <= 16 and 1 <= part.span_bits <= 32
        ):
            raise ValueError("its header is damaged")
        part.marker_count, part.length_count = -(-part.size >> part.span_bits), part.block_count + spare
        symbols = part.first_symbols = self._take(f"{longest - part.shortest_code + 1}H")
        code = 0  # canonical Huffman codes: the longest begin at zero
        for length in range(longest, part.shortest_code - 1, -1):
            at = length - part.shortest_code
            code = (code + symbols[at] - symbols[at + 1]) // 2 if length < longest else 0
            part.first_codes.insert(0, (code << 64 - length) % 2**64)
        (part.symbol_count,) = self._take("H")
        part.pairs = self._skip(3 * part.symbol_count + part.symbol_count % 2)

    def _read_maps(self, part: Part) -> None:
        item = "H" if part.flags & WIDE_MAP else "B"
        for _ in range(4 if part.flags & MAPPED else 0):
            self._align(struct.calcsize(item))
            part.maps.append(self._take(f"{self._take(item)[0]}{item}"))

    def _locate_data(self, size: int) -> None:
        for part in self.parts:
            part.markers = self._skip(6 * part.marker_count)
        for part in self.parts:
            part.lengths = self._skip(2 * part.length_count)
        for part in self.parts:
            self._align(64)
            part.blocks = self._skip(part.block_count << part.block_bits)
        self._align(64)
        if self._at + CHECKSUM_SIZE != size:
            raise ValueError("it is cut off" if self._at + CHECKSUM_SIZE > size else "its header is damaged")

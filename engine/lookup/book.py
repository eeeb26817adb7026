"""Opening books in the Polyglot format: 16-byte entries, sorted by the position's key."""

import os
import random
import struct
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import PAWN
from coachwhip.engine.lookup.polyglotkeys import KEYS
from coachwhip.engine.rules.pieces import SquareSet
from coachwhip.engine.rules.position import Position

ENTRY = struct.Struct(">QHH4x")  # key, move, weight
CASTLING_KEYS, EN_PASSANT_KEYS, TURN_KEY = 768, 772, 780
ORDER_CHECKS = 256


def polyglot_key(position: Position) -> int:
    """En passant counts if a pawn stands ready, even one that may not take: unlike for repetition."""
    used = [64 * (code - 2) + square for square, code in enumerate(position._pieces) if code]
    for rook in SquareSet(position.castling_rights):
        used.append(CASTLING_KEYS + 2 * (rook >= 8) + (rook < position.king(rook < 8)))
    passed = position.ep_square
    if passed and position.attackers(position.turn, passed) & position.pieces(PAWN, position.turn):
        used.append(EN_PASSANT_KEYS + passed % 8)
    key = KEYS[TURN_KEY] if position.turn else 0
    for index in used:
        key ^= KEYS[index]
    return key


def _key_at(file: BinaryIO, index: int) -> int:
    file.seek(index * ENTRY.size)
    return int.from_bytes(file.read(8))


class Book:
    """The file is opened for each look-up, so it may be of any size and may change meanwhile."""

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(os.path.expanduser(path))
        with open(self.path, "rb") as file:
            count, rest = divmod(file.seek(0, os.SEEK_END), ENTRY.size)
            keys = [_key_at(file, index) for index in range(0, count, count // ORDER_CHECKS + 1)]
        if rest or not count or keys != sorted(keys):
            raise ValueError(f"{path} is not a Polyglot book, or is cut off or damaged")

    def entries(self, position: Position) -> Iterator[tuple[Move, int]]:
        """The book's moves with their weights. Raises ValueError at an illegal one."""
        key = polyglot_key(position)
        with open(self.path, "rb") as file:
            count = file.seek(0, os.SEEK_END) // ENTRY.size
            file.seek(ENTRY.size * bisect_left(range(count), key, key=partial(_key_at, file)))
            while (
                len(data := file.read(ENTRY.size)) == ENTRY.size and (entry := ENTRY.unpack(data))[0] == key
            ):
                _, code, weight = entry
                try:
                    move = Move(code >> 6 & 63, code & 63, (code >> 12) + 1 if code >> 12 else None)
                    move = position.parse_uci(move.uci())
                except ValueError:
                    raise ValueError(f"{self.path} is damaged: it has an illegal move here") from None
                if move:
                    yield move, weight

    def choose(self, position: Position) -> Move | None:
        """A move drawn by weight."""
        found = {move: weight for move, weight in self.entries(position) if weight}
        return random.choices(list(found), list(found.values()))[0] if found else None

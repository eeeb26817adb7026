"""Opening books in the Polyglot format: 16-byte entries, sorted by the position's key."""

import operator
import os
import random as shared_random
import struct
from bisect import bisect_left
from collections.abc import Container, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple, Self

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import KNIGHT, PAWN, QUEEN
from coachwhip.engine.lookup.polyglotkeys import KEYS
from coachwhip.engine.rules.pieces import SquareSet
from coachwhip.engine.rules.position import Position

ENTRY = struct.Struct(">QHHI")  # key, move, weight, learn
CASTLING_KEYS, EN_PASSANT_KEYS, TURN_KEY = 768, 772, 780
ORDER_CHECKS = 256


class BookError(OSError, ValueError):
    """The file is no sound Polyglot book."""


class BookEntry(NamedTuple):
    key: int
    raw_move: int
    weight: int
    learn: int
    move: Move


def zobrist_hash(position: Position) -> int:
    """The position's key in Polyglot books.

    En passant counts if a pawn stands ready, even one that may not take: unlike for repetition.
    """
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


def _entry(data: bytes) -> BookEntry:
    """A code that is no move of chess gives the null move."""
    key, code, weight, learn = ENTRY.unpack(data)
    origin, target, kind = code >> 6 & 63, code & 63, (code >> 12 & 7) + PAWN
    move = Move.null()
    if origin != target and kind <= QUEEN:
        move = Move(origin, target, kind if kind >= KNIGHT else None)
    return BookEntry(key, code, weight, learn, move)


def _repeats(position: Position, move: Move) -> bool:
    """Whether the move brings back a position of the game, or lets the reply bring one a third time."""
    after = position.copy(stack=position.halfmove_clock)
    after.push(move)
    return after.is_repetition(2) or after.can_claim_threefold_repetition()


class Book:
    """The file is opened for each look-up, so it may be of any size and may change meanwhile."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(os.path.expanduser(path))
        with open(self.path, "rb") as file:
            count, rest = divmod(file.seek(0, os.SEEK_END), ENTRY.size)
            keys = [_key_at(file, index) for index in range(0, count, count // ORDER_CHECKS + 1)]
        if rest or not count or keys != sorted(keys):
            raise BookError(f"{path} is not a Polyglot book, or is cut off or damaged")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """There is nothing to do: no file stays open."""

    def __len__(self) -> int:
        return os.path.getsize(self.path) // ENTRY.size

    def __iter__(self) -> Iterator[BookEntry]:
        return self._entries_from(0)

    def __getitem__(self, index: int) -> BookEntry:
        with open(self.path, "rb") as file:
            file.seek(ENTRY.size * range(len(self))[index])
            return _entry(file.read(ENTRY.size))

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, BookEntry) and entry in self.find_all(entry.key, minimum_weight=0)

    def _entries_from(self, key: int) -> Iterator[BookEntry]:
        with open(self.path, "rb") as file:
            file.seek(ENTRY.size * bisect_left(range(len(self)), key, key=partial(_key_at, file)))
            while len(data := file.read(ENTRY.size)) == ENTRY.size:
                yield _entry(data)

    def find_all(
        self, board: Position | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()
    ) -> Iterator[BookEntry]:
        """The entries with a legal move, in the book's order. For a bare key, all that it has."""
        key = zobrist_hash(board) if isinstance(board, Position) else operator.index(board)
        for entry in self._entries_from(key):
            if entry.key != key:
                return
            if isinstance(board, Position):
                if not board.is_legal(entry.move):
                    continue
                after = board.copy(stack=False)
                after.push(entry.move)  # which spells castling as the position does
                entry = entry._replace(move=after.peek())
            if entry.weight >= minimum_weight and entry.move not in exclude_moves:
                yield entry

    def _some(self, board: Position | int, minimum_weight: int, excluded: Container[Move]) -> list[BookEntry]:
        if found := list(self.find_all(board, minimum_weight=minimum_weight, exclude_moves=excluded)):
            return found
        raise IndexError("the book has no move for this position")

    def find(
        self, board: Position | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()
    ) -> BookEntry:
        """The first entry of the highest weight. Raises IndexError if there is none."""
        return max(self._some(board, minimum_weight, exclude_moves), key=lambda entry: entry.weight)

    def get(
        self,
        board: Position | int,
        default: BookEntry | None = None,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
    ) -> BookEntry | None:
        try:
            return self.find(board, minimum_weight=minimum_weight, exclude_moves=exclude_moves)
        except IndexError:
            return default

    def choice(
        self,
        board: Position | int,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
        random: shared_random.Random | None = None,
    ) -> BookEntry:
        """Any entry, whatever its weight. Raises IndexError if there is none."""
        return (random or shared_random).choice(self._some(board, minimum_weight, exclude_moves))

    def weighted_choice(
        self,
        board: Position | int,
        *,
        exclude_moves: Container[Move] = (),
        random: shared_random.Random | None = None,
    ) -> BookEntry:
        """An entry drawn by weight. Raises IndexError if there is none."""
        found = self._some(board, 1, exclude_moves)
        return (random or shared_random).sample(found, 1, counts=[entry.weight for entry in found])[0]

    def choose(self, position: Position) -> Move | None:
        """The engine's move: drawn by weight among those that lead to no repetition.

        Raises BookError if the book has moves for the position, but not one is legal.
        """
        moves = [entry.move for entry in self.find_all(position, minimum_weight=0)]
        if not moves and any(entry.move for entry in self.find_all(zobrist_hash(position))):
            raise BookError(f"{self.path} is damaged: it has only illegal moves here")
        try:
            return self.weighted_choice(
                position, exclude_moves=[m for m in moves if _repeats(position, m)]
            ).move
        except IndexError:
            return None


def open_book(path: str | os.PathLike[str]) -> Book:
    """Opens a Polyglot book, as python-chess's `polyglot.open_reader`. Raises OSError."""
    return Book(path)

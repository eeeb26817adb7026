"""The part of `Position` that sets up a whole board. Each way starts afresh, or raises and does nothing."""

from collections.abc import Callable, Mapping
from typing import ClassVar, Self

from coachwhip.engine.core.chess import IntoSquareSet, NotatedPosition
from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.chess960 import starting_fen
from coachwhip.engine.rules.fen import STARTING_BOARD_FEN, STARTING_FEN, write_board
from coachwhip.engine.rules.operations import Operand, read_operations, split_epd
from coachwhip.engine.rules.pieces import CODES_BY_SYMBOL, Piece, SquareSet


class Setups(NotatedPosition):
    __slots__ = ()
    starting_fen: ClassVar[str] = STARTING_FEN

    def reset(self) -> None:
        self.set_fen(STARTING_FEN)

    def reset_board(self) -> None:
        """Only the men go back to where they start."""
        self.set_board_fen(STARTING_BOARD_FEN)

    def _set_field(self, index: int, text: str) -> None:
        if len(text.split()) != 1:
            raise InvalidFenError(f"{text!r:.100} is not one field of a FEN")
        fields = self.fen(shredder=True, en_passant="fen").split()
        fields[index] = text
        self.set_fen(" ".join(fields))

    def set_board_fen(self, fen: str) -> None:
        """Replaces the men. The turn and the counters stay, and so do the rights that still fit."""
        self._set_field(0, fen)

    def set_piece_map(self, pieces: Mapping[int, Piece]) -> None:
        """As `set_board_fen`."""
        codes = bytearray(64)
        for square in SquareSet(pieces):
            codes[square] = CODES_BY_SYMBOL[pieces[square].symbol()]
        self.set_board_fen(write_board(bytes(codes)))

    def set_castling_fen(self, castling_fen: str) -> None:
        self._set_field(2, castling_fen or "-")

    def set_epd(self, epd: str) -> dict[str, Operand]:
        """Returns the operations. `hmvc` and `fmvn` set the counters."""
        fen, rest = split_epd(epd)
        read = self.copy(stack=False)
        read.set_fen(fen)
        operations = read_operations(read, rest)
        clock = operations.get("hmvc", read.halfmove_clock)
        number = operations.get("fmvn", read.fullmove_number)
        self.set_fen(f"{read.fen(en_passant='fen').rsplit(' ', 2)[0]} {clock!r} {number!r}")
        return operations

    @classmethod
    def from_epd(cls, epd: str, *, chess960: bool = False) -> tuple[Self, dict[str, Operand]]:
        position = cls(chess960=chess960)
        return position, position.set_epd(epd)

    def set_chess960_pos(self, scharnagl: int) -> None:
        """The starting position with this number, from 0 to 959. The game becomes Chess960."""
        NotatedPosition.__init__(self, starting_fen(scharnagl), chess960=True)

    @classmethod
    def from_chess960_pos(cls, scharnagl: int) -> Self:
        return cls(starting_fen(scharnagl), chess960=True)

    def mirror(self) -> Self:
        """The same position for the other colour, without the history."""
        mirrored = self.copy(stack=False)
        mirrored.apply_mirror()
        return mirrored

    def transform(self, f: Callable[[int], IntoSquareSet]) -> Self:
        """A copy after `apply_transform`."""
        transformed = self.copy(stack=False)
        transformed.apply_transform(f)
        return transformed

"""`Position`: a board and the moves that led to it. Its members follow python-chess's `Board`.

What a program calls at every move is compiled, in core/position and core/notation. This is the rest.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from coachwhip.engine.core.chess import EnPassantSpec, IntoSquareSet, Move, NotatedPosition, as_grid
from coachwhip.engine.core.rules.constants import PAWN, QUEEN
from coachwhip.engine.core.rules.errors import AmbiguousMoveError, IllegalMoveError, InvalidMoveError
from coachwhip.engine.rules.bitboards import BB_ALL
from coachwhip.engine.rules.chess960 import numbers_by_board
from coachwhip.engine.rules.diagram import unicode_diagram
from coachwhip.engine.rules.drawing import board_svg
from coachwhip.engine.rules.explain import objection_to
from coachwhip.engine.rules.operations import line_in_san, write_operations
from coachwhip.engine.rules.outcome import Outcome, Termination
from coachwhip.engine.rules.pieces import BLACK, CODES_BY_SYMBOL, WHITE, SquareSet
from coachwhip.engine.rules.reachable import has_possible_checks, has_possible_material
from coachwhip.engine.rules.setups import Setups
from coachwhip.engine.rules.squares import E1, E8

_ERRORS = {"unreadable": InvalidMoveError, "ambiguous": AmbiguousMoveError}
_CELLS = bytes.maketrans(bytes([0, *CODES_BY_SYMBOL.values()]), "".join([".", *CODES_BY_SYMBOL]).encode())


class Position(Setups):
    """A legal position with its history. Every change is checked, so it stays legal."""

    __slots__ = ()

    def outcome(self, *, claim_draw: bool = False) -> Outcome | None:
        """How the game has ended, or None. Threefold repetition and fifty moves count with `claim_draw`."""
        if not self.is_game_over(claim_draw=claim_draw):
            return None
        if self.is_checkmate():
            return Outcome(Termination.CHECKMATE, not self.turn)
        for holds, termination in (
            (self.is_insufficient_material, Termination.INSUFFICIENT_MATERIAL),
            (self.is_stalemate, Termination.STALEMATE),
            (self.is_seventyfive_moves, Termination.SEVENTYFIVE_MOVES),
            (self.is_fivefold_repetition, Termination.FIVEFOLD_REPETITION),
            (self.can_claim_fifty_moves, Termination.FIFTY_MOVES),
        ):
            if holds():
                return Outcome(termination, None)
        return Outcome(Termination.THREEFOLD_REPETITION, None)

    def result(self, *, claim_draw: bool = False) -> str:
        """`1-0`, `0-1`, `1/2-1/2`, or `*` while the game goes on."""
        outcome = self.outcome(claim_draw=claim_draw)
        return outcome.result() if outcome else "*"

    def is_valid(self) -> bool:
        """False if no game could lead to this material or these checks. It can be played all the same."""
        material = has_possible_material(self, WHITE) and has_possible_material(self, BLACK)
        return material and has_possible_checks(self)

    def find_move(self, from_square: int, to_square: int, promotion: int | None = None) -> Move:
        """The legal move between two squares. A promotion is to a queen unless another piece is given."""
        if promotion is None and self.piece_type_at(from_square) == PAWN and to_square // 8 in (0, 7):
            promotion = QUEEN
        move = Move(from_square, to_square, promotion)
        if not self.is_legal(move):
            raise IllegalMoveError(f"{move} is not a legal move in {self.fen()}")
        return self.parse_uci(move.uci())

    def generate_legal_ep(
        self, from_mask: IntoSquareSet = BB_ALL, to_mask: IntoSquareSet = BB_ALL
    ) -> Iterator[Move]:
        return iter(
            [move for move in self.generate_legal_captures(from_mask, to_mask) if self.is_en_passant(move)]
        )

    def generate_castling_moves(
        self, from_mask: IntoSquareSet = BB_ALL, to_mask: IntoSquareSet = BB_ALL
    ) -> Iterator[Move]:
        return self.generate_legal_moves(
            from_mask, SquareSet(to_mask) & self.castling_rights & self.occupied_co[self.turn]
        )

    def clean_castling_rights(self) -> int:
        """The same as `castling_rights`, which never holds an impossible right."""
        return self.castling_rights

    def has_chess960_castling_rights(self) -> bool:
        """Whether a side may castle with a king or a rook that ordinary chess does not put there."""
        return NotatedPosition(self.fen(shredder=True)).castling_rights != self.castling_rights

    def chess960_pos(
        self, *, ignore_turn: bool = False, ignore_castling: bool = False, ignore_counters: bool = True
    ) -> int | None:
        """The number of this starting position of Chess960, or None if it is none."""
        at_start = (
            (ignore_turn or self.turn == WHITE)
            and (ignore_castling or self.castling_rights == self.rooks)
            and (ignore_counters or (self.halfmove_clock, self.fullmove_number) == (0, 1))
        )
        return numbers_by_board().get(self.board_fen()) if at_start else None

    def _san_error(self, san: str) -> ValueError:
        reason, message = objection_to(self, san)
        return _ERRORS.get(reason, IllegalMoveError)(message)

    def san_and_push(self, move: Move) -> str:
        san = self.san(move)
        self.push(move)
        return san

    def variation_san(self, variation: Iterable[Move]) -> str:
        """The moves with their numbers: `1...e5 2. Nf3`."""
        words: list[str] = []
        for ply, san in enumerate(line_in_san(self, variation), self.ply()):
            words.append(
                f"{ply // 2 + 1}. {san}" if ply % 2 == 0 else san if words else f"{ply // 2 + 1}...{san}"
            )
        return " ".join(words)

    def uci(self, move: Move, *, chess960: bool | None = None) -> str:
        """The move's coordinates, with castling as in this game, or as `chess960` says."""
        origin, east = move.from_square, move.to_square > move.from_square
        ordinary = origin in (E1, E8) and move.to_square - origin in (-4, -2, 2, 3)
        if not ordinary or not self.is_castling(move):
            return move.uci()
        if self.chess960 if chess960 is None else chess960:
            onto_rook = self.rooks >> move.to_square & 1
            return (move if onto_rook else Move(origin, origin + (3 if east else -4))).uci()
        return Move(origin, origin + (2 if east else -2)).uci()

    def epd(
        self,
        operations: Mapping[str, object] | None = None,
        /,
        *,
        shredder: bool = False,
        en_passant: EnPassantSpec = "legal",
        **more: object,
    ) -> str:
        """The FEN without its counters, and any operations: `epd(bm=[move], id="one")`."""
        fields = self.fen(shredder=shredder, en_passant=en_passant).rsplit(" ", 2)[0]
        if not operations and not more:
            return fields
        return " ".join([fields, *write_operations(self, {**(operations or {}), **more})])

    def shredder_fen(self, *, en_passant: EnPassantSpec = "legal") -> str:
        return self.fen(shredder=True, en_passant=en_passant)

    def castling_xfen(self) -> str:
        return self.fen().split()[2]

    def castling_shredder_fen(self) -> str:
        return self.shredder_fen().split()[2]

    def unicode(
        self,
        *,
        invert_color: bool = False,
        borders: bool = False,
        empty_square: str = "⭘",
        orientation: bool = WHITE,
    ) -> str:
        """The board in figurines, as the side `orientation` sees it."""
        return unicode_diagram(self.piece_map(), invert_color, borders, empty_square, orientation)

    def svg(
        self,
        *,
        orientation: bool = WHITE,
        lastmove: Move | None = None,
        arrows: Iterable[Move | tuple[int, int] | tuple[int, int, str]] = (),
        fill: Mapping[int, str] | None = None,
        squares: IntoSquareSet = 0,
        size: int | None = None,
        coordinates: bool = True,
    ) -> str:
        """A picture. It marks a check and the last move, or `lastmove` instead: the null move for none."""
        return board_svg(
            self.piece_map(),
            orientation=orientation,
            lastmove=self.peek() if lastmove is None and self._moves_made else lastmove,
            check=self.king(self.turn) if self.is_check() else None,
            arrows=arrows,
            fill=fill,
            squares=SquareSet(squares),
            size=size,
            coordinates=coordinates,
        )

    def _repr_svg_(self) -> str:
        return self.svg(size=400)

    def __eq__(self, other: object) -> bool:
        return self.fen() == other.fen() if isinstance(other, Position) else NotImplemented

    def __str__(self) -> str:
        return as_grid(list(self._pieces.translate(_CELLS).decode()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.fen()!r}{', chess960=True' if self.chess960 else ''})"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as text, which any later release and either build can read."""
        moves = " ".join(move.uci() for move in self.move_stack)
        return type(self), (), (self.root().fen(en_passant="fen"), self.chess960, moves)

    def __setstate__(self, state: tuple[str, bool, str]) -> None:
        fen, chess960, moves = state
        Position.__init__(self, fen, chess960=chess960)
        for move in moves.split():
            self.push_uci(move)

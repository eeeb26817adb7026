"""`Position`: a board and the moves that led to it. Its members follow python-chess's `Board`."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self

from coachwhip.engine.core.chess import BasePosition, Move, history_in_san, moves_named
from coachwhip.engine.core.rules.constants import FIFTY_MOVES
from coachwhip.engine.core.rules.errors import AmbiguousMoveError, IllegalMoveError, InvalidMoveError
from coachwhip.engine.rules.explain import objection_to
from coachwhip.engine.rules.fen import STARTING_FEN, Setup, read_fen, write_board, write_fen
from coachwhip.engine.rules.outcome import Outcome, Termination
from coachwhip.engine.rules.pieces import PIECES_BY_CODE, Piece, SquareSet


class Position(BasePosition):
    """A legal position with its history. Only `push` and `pop` change it, so it stays legal."""

    __slots__ = ("_first_ply",)

    def __init__(self, fen: str = STARTING_FEN, *, chess960: bool = False) -> None:
        if not isinstance(fen, str):
            raise TypeError(f"a FEN is a string, not {type(fen).__name__}")
        setup = read_fen(fen, chess960)
        self._set_up(*setup[:5], bool(chess960))
        self._first_ply = 2 * (setup.fullmove_number - 1) + (not setup.turn)

    def ply(self) -> int:
        """The half-moves since the start of the game, by the FEN's move number."""
        return self._first_ply + self._moves_made

    @property
    def fullmove_number(self) -> int:
        return self.ply() // 2 + 1

    def fen(self, *, shredder: bool = False, en_passant: Literal["legal", "fen"] = "legal") -> str:
        """The en-passant square is given if a capture there is legal, or always with `en_passant="fen"`."""
        shown = self.ep_square if en_passant == "fen" or self.has_legal_en_passant() else None
        counters = self.halfmove_clock, self.fullmove_number
        return write_fen(
            Setup(self._pieces, self.turn, self.castling_rights, shown or 0, *counters), shredder
        )

    def board_fen(self) -> str:
        return write_board(self._pieces)

    def parse_uci(self, uci: str) -> Move:
        """The legal move (or the null move) that `uci` names, as `legal_moves` would give it."""
        self.push(Move.from_uci(uci))
        return self.pop()

    def push_uci(self, uci: str) -> Move:
        self.push(Move.from_uci(uci))
        return self.peek()

    def parse_san(self, san: str) -> Move:
        """Reads SAN, long algebraic or coordinates. The error says in plain words what is wrong."""
        moves = moves_named(self, san)
        if len(moves) == 1:
            return moves[0]
        reason, message = objection_to(self, san)
        raise {"unreadable": InvalidMoveError, "ambiguous": AmbiguousMoveError}.get(reason, IllegalMoveError)(
            message
        )

    def push_san(self, san: str) -> Move:
        move = self.parse_san(san)
        self.push(move)
        return move

    def san(self, move: Move) -> str:
        after = self.copy(stack=False)
        after.push(move)
        return history_in_san(after, 0)[0]

    def variation_san(self, variation: Iterable[Move]) -> str:
        """The moves with their numbers: `1...e5 2. Nf3`."""
        after = self.copy(stack=False)
        words: list[str] = []
        for move in variation:
            after.push(move)
        for ply, san in enumerate(history_in_san(after, 0), self.ply()):
            words.append(
                f"{ply // 2 + 1}. {san}" if ply % 2 == 0 else san if words else f"{ply // 2 + 1}...{san}"
            )
        return " ".join(words)

    def _part(self, first: int, last: int) -> Self:
        part = type(self).__new__(type(self))
        part._copy_plies(self, first, last)
        part._first_ply = self._first_ply + first
        return part

    def copy(self, *, stack: bool | int = True) -> Self:
        """An independent copy with all of the history, none of it, or its last `stack` moves."""
        made = self._moves_made
        return self._part(0 if stack is True else made - max(0, min(stack, made)), made)

    def root(self) -> Self:
        """The position before the first move."""
        return self._part(0, 0)

    def piece_at(self, square: int) -> Piece | None:
        return PIECES_BY_CODE.get(self._piece_code(square))

    def piece_type_at(self, square: int) -> int | None:
        return self._piece_code(square) // 2 or None

    def piece_map(self) -> dict[int, Piece]:
        pieces = self._pieces
        return {square: PIECES_BY_CODE[pieces[square]] for square in range(63, -1, -1) if pieces[square]}

    def pieces(self, piece_type: int, color: bool) -> SquareSet:
        wanted = 2 * piece_type + color
        return SquareSet(square for square, code in enumerate(self._pieces) if code == wanted)

    def attackers(self, color: bool, square: int, occupied: int | Iterable[int] | None = None) -> SquareSet:
        """The men of `color` that attack `square`, pinned ones too. `occupied` is what blocks lines."""
        return SquareSet(
            self.attackers_mask(color, square, None if occupied is None else int(SquareSet(occupied)))
        )

    def attacks(self, square: int) -> SquareSet:
        return SquareSet(self.attacks_mask(square))

    def checkers(self) -> SquareSet:
        return self.attackers(not self.turn, self.king(self.turn))

    def gives_check(self, move: Move) -> bool:
        if not self.is_legal(move):
            raise IllegalMoveError(f"{move} is not a legal move in {self.fen()}")
        return self._holds_after(move, self.is_check)

    def is_repetition(self, count: int = 3) -> bool:
        return self._repetitions() >= count

    def is_fifty_moves(self) -> bool:
        return self.halfmove_clock >= FIFTY_MOVES and bool(self.legal_moves)

    def _holds_after(self, move: Move, test: Callable[[], bool]) -> bool:
        self.push(move)
        try:
            return test()
        finally:
            self.pop()

    def _can_claim(self, test: Callable[[], bool]) -> bool:
        """A draw may also be claimed by announcing the move that brings it about."""
        return test() or any(self._holds_after(move, test) for move in self.legal_moves)

    def outcome(self, *, claim_draw: bool = False) -> Outcome | None:
        """How the game has ended, or None. Threefold repetition and fifty moves count with `claim_draw`."""
        if self.is_checkmate():
            return Outcome(Termination.CHECKMATE, not self.turn)
        if self.is_insufficient_material():
            return Outcome(Termination.INSUFFICIENT_MATERIAL, None)
        if self.is_stalemate():
            return Outcome(Termination.STALEMATE, None)
        if self.halfmove_clock >= 150:
            return Outcome(Termination.SEVENTYFIVE_MOVES, None)
        if self.is_repetition(5):
            return Outcome(Termination.FIVEFOLD_REPETITION, None)
        if claim_draw and self.halfmove_clock >= FIFTY_MOVES - 1 and self._can_claim(self.is_fifty_moves):
            return Outcome(Termination.FIFTY_MOVES, None)
        if claim_draw and self._can_claim(self.is_repetition):
            return Outcome(Termination.THREEFOLD_REPETITION, None)
        return None

    def is_game_over(self, *, claim_draw: bool = False) -> bool:
        return self.outcome(claim_draw=claim_draw) is not None

    def __eq__(self, other: object) -> bool:
        return self.fen() == other.fen() if isinstance(other, Position) else NotImplemented

    def __str__(self) -> str:
        cells = [str(self.piece_at(square) or ".") for square in range(64)]
        return "\n".join(" ".join(cells[start : start + 8]) for start in range(56, -8, -8))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.fen()!r}{', chess960=True' if self.chess960 else ''})"

    def __copy__(self) -> Self:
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

"""The last compiled class of `Position`: it reads and writes itself and its moves."""

from typing import Literal

import cython

from coachwhip.engine.core.rules.errors import IllegalMoveError

if not cython.compiled:
    from ..position.gameover import GameOverQueries
    from ..rules.attacks import pawn_attacks
    from ..rules.board import men
    from ..rules.constants import NO_MOVE, PAWN
    from ..rules.moveobject import AnyText, Move, checked_text, inner_code, known_move, outer_code, read_uci
    from ..rules.types import Bitboard, Board, Letters, MoveBuffer, MoveCode, Moves, Pattern
    from .fen import STARTING_FEN, put_counter, put_men, put_position, read_fen
    from .san import ascii_text, fitting_moves, read_pattern, write_algebraic

EnPassantSpec = Literal["legal", "fen", "xfen"]
NULL_MOVE_SPELLINGS = ("--", "Z0", "0000")


@cython.cclass
class NotatedPosition(GameOverQueries):
    def __init__(self, fen: AnyText = STARTING_FEN, *, chess960: cython.bint = False) -> None:
        self._read(fen, chess960)

    @cython.final
    @cython.cfunc
    def _read(self, fen: AnyText, chess960: cython.bint) -> object:
        board = cython.declare(Board)
        number = cython.cast(cython.Py_ssize_t, read_fen(fen, cython.address(board), chess960))
        self._start_from(cython.address(board), number)
        self.is_960 = chess960
        return None

    def set_fen(self, fen: AnyText) -> None:
        """Starts afresh from this FEN. If it is refused, nothing changes."""
        self._read(fen, self.is_960)

    def fen(self, *, shredder: cython.bint = False, en_passant: EnPassantSpec = "legal") -> str:
        """En passant shows if taking is "legal", if a pawn stands ready ("xfen"), or always ("fen")."""
        if en_passant not in ("legal", "fen", "xfen"):
            raise ValueError(f"en_passant is 'legal', 'fen' or 'xfen', not {en_passant!r}")
        letters, passed = cython.declare(Letters), self.current().en_passant
        if passed and en_passant != "fen" and not self.current().en_passant_key:
            us = self.current().turn
            ready: Bitboard = pawn_attacks(us, men(self.current(), PAWN, us))
            passed &= ready if en_passant == "xfen" else 0
        length = put_position(letters, self.current(), shredder, passed)
        length = put_counter(letters, length, self.current().halfmove_clock)
        return ascii_text(letters, put_counter(letters, length, self.move_number()))

    def board_fen(self) -> str:
        letters = cython.declare(Letters)
        return ascii_text(letters, put_men(letters, self.current().squares))

    @cython.final
    @cython.cfunc
    def _write(self, move: Move, in_full: cython.bint) -> str:
        code: MoveCode = inner_code(self.current(), move.code, self.is_960)
        self._check_move(move, code)
        return write_algebraic(self.current(), code, in_full)

    def san(self, move: Move) -> str:
        """`Nf3`, or `--` for the null move."""
        return self._write(move, False)

    def lan(self, move: Move) -> str:
        """`Ng1-f3`."""
        return self._write(move, True)

    def _san_error(self, san: str) -> ValueError:
        raise NotImplementedError

    @cython.final
    @cython.cfunc
    def _read_san(self, san: AnyText, moves: Moves) -> object:
        """Leaves the move's code in `moves[0]`."""
        text, said = checked_text(san, "a move"), cython.declare(Pattern)
        if read_pattern(text, cython.address(said)):
            if fitting_moves(self.current(), cython.address(said), self.is_960, moves) == 1:
                return None
        elif text in NULL_MOVE_SPELLINGS:
            if self.current().checkers:
                raise IllegalMoveError("a side that is in check cannot pass")
            moves[0] = NO_MOVE
            return None
        raise self._san_error(str(san))

    def parse_san(self, san: AnyText) -> Move:
        """Reads SAN, long algebraic, coordinates, or `--`. The error says in plain words what is wrong."""
        moves = cython.declare(MoveBuffer)
        self._read_san(san, moves)
        return known_move(outer_code(moves[0], self.is_960))

    def push_san(self, san: AnyText) -> Move:
        moves = cython.declare(MoveBuffer)
        self._read_san(san, moves)
        self._advance(moves[0])
        return known_move(self.plies[self.top].move)

    @cython.final
    @cython.cfunc
    def _read_coordinates(self, uci: AnyText, moves: Moves) -> object:
        """As `_read_san`. Even in Chess960, e1g1 castles if the king is on e1 and its rook on h1."""
        move = read_uci(uci)
        moves[0] = inner_code(self.current(), move.code, False)
        return self._check_move(move, moves[0])

    def parse_uci(self, uci: AnyText) -> Move:
        """The legal move (or the null move) that `uci` names, as `legal_moves` would give it."""
        moves = cython.declare(MoveBuffer)
        self._read_coordinates(uci, moves)
        return known_move(outer_code(moves[0], self.is_960))

    def push_uci(self, uci: AnyText) -> Move:
        moves = cython.declare(MoveBuffer)
        self._read_coordinates(uci, moves)
        self._advance(moves[0])
        return known_move(self.plies[self.top].move)

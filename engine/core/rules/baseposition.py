"""The fast half of `Position`: a stack of boards. Every argument is checked before it indexes anything."""

import operator
from typing import SupportsIndex

import cython

from coachwhip.engine.core.rules.errors import IllegalMoveError, InvalidFenError

if not cython.compiled:
    from ..intrinsics import free, highest_bit, lowest_bit, memcpy, memset, popcount, realloc
    from .attacks import BACK_RANKS, PAWN_ATTACKS, advance, bit, own_rank, piece_attacks
    from .board import (
        attackers_of,
        cannot_mate,
        is_dead,
        kind_at,
        king_of,
        men,
        occupancy,
        origin_of,
        piece_of,
        special_of,
        survey,
        target_of,
    )
    from .constants import ALL_MOVES, BLACK, CASTLING, KING, NO_MOVE, PAWN, PIECE_SLOTS, ROOK, WHITE
    from .makemove import TURN_KEY, drop, key_rights, make_move, make_null_move
    from .movegen import generate, has_legal_move
    from .moveobject import LegalMoves, Move, inner_code, known_move, outer_code
    from .types import Bitboard, Board, BoardRef, Color, MoveBuffer, MoveCode, Plies, Ply, Square

COLOR_NAMES = ("Black", "White")


def checked_square(square: SupportsIndex) -> int:
    number = operator.index(square)
    if not 0 <= number < 64:
        raise IndexError(f"a square is a number from 0 to 63, not {number}")
    return number


@cython.cfunc
def flaw_of(board: BoardRef) -> str:
    """Why the men cannot be played from, or "". The generator relies on there being no such flaw."""
    for color in range(2):
        kings = popcount(men(board, KING, color))
        if kings != 1:
            return f"{COLOR_NAMES[color]} has {kings if kings else 'no'} kings, and needs exactly one"
    if board.kinds[PAWN] & BACK_RANKS:
        square = lowest_bit(board.kinds[PAWN] & BACK_RANKS)
        return f"a pawn stands on a back rank, at {'abcdefgh'[square & 7]}{(square >> 3) + 1}"
    us = board.turn
    if attackers_of(board, king_of(board, us ^ 1), occupancy(board)) & board.colors[us]:
        return f"{COLOR_NAMES[us ^ 1]} is in check, but it is {COLOR_NAMES[us]}'s turn"
    return ""


@cython.cfunc
@cython.nogil
def possible_castling(board: BoardRef, color: Color, claimed: Bitboard, chess960: cython.bint) -> Bitboard:
    """The claimed rooks that the board does not contradict: at most one on each side of the king."""
    king = king_of(board, color)
    rooks = claimed & men(board, ROOK, color) & own_rank(color, 0)
    if not bit(king) & own_rank(color, 0):
        return 0
    if not chess960:
        return rooks & (bit(king - 4) | bit(king + 3)) if king & 7 == 4 else 0
    west, east = rooks & (bit(king) - 1), rooks & ~(bit(king) - 1)
    return (bit(lowest_bit(west)) if west else 0) | (bit(highest_bit(east)) if east else 0)


@cython.cfunc
@cython.nogil
def possible_en_passant(board: BoardRef, claimed: Bitboard) -> Bitboard:
    us, empty = board.turn, ~occupancy(board)
    return claimed & own_rank(us, 5) & empty & advance(us ^ 1, empty) & advance(us, men(board, PAWN, us ^ 1))


@cython.cclass
class BasePosition:
    plies: Plies
    top: cython.Py_ssize_t  # the index of the current position, which is the number of moves made
    capacity: cython.Py_ssize_t
    is_960: cython.bint

    def __cinit__(self) -> None:
        """Starts with bare kings, so that even an object whose `__init__` never ran is safe to use."""
        self._reserve(1)
        board = self.current()
        memset(board, 0, cython.sizeof(Board))
        drop(board, piece_of(KING, WHITE), WHITE, 4, True)
        drop(board, piece_of(KING, BLACK), BLACK, 60, True)
        survey(board, board.turn)

    def __dealloc__(self) -> None:
        free(self.plies)

    @cython.final
    @cython.cfunc
    def _reserve(self, count: cython.Py_ssize_t) -> object:
        if count > self.capacity:
            grown = realloc(self.plies, 2 * count * cython.sizeof(Ply))
            if grown is cython.NULL:
                raise MemoryError
            self.plies, self.capacity = cython.cast(Plies, grown), 2 * count
        return None

    @cython.final
    @cython.cfunc
    @cython.nogil
    def current(self) -> BoardRef:
        """The board. A push may move it, so copy it before releasing the GIL."""
        return cython.cast(BoardRef, cython.address(self.plies[self.top].board))

    def _set_up(
        self,
        pieces: bytes,
        turn: bool,
        castling: Bitboard,
        en_passant: Square,
        clock: cython.int,
        chess960: bool,
    ) -> None:
        """Starts afresh from a piece code for each square. `en_passant` is 0 for none."""
        fresh = cython.declare(Board)
        board: BoardRef = cython.address(fresh)
        memset(board, 0, cython.sizeof(Board))
        square: Square
        for square in range(min(len(pieces), 64)):
            piece: cython.int = pieces[square]
            if piece_of(PAWN, BLACK) <= piece < PIECE_SLOTS:
                drop(board, piece, piece & 1, square, True)
        board.turn = WHITE if turn else BLACK
        flaw = flaw_of(board)
        if flaw:
            raise InvalidFenError(flaw)
        self.is_960 = chess960
        board.castling = possible_castling(board, WHITE, castling, self.is_960)
        board.castling |= possible_castling(board, BLACK, castling, self.is_960)
        board.en_passant = possible_en_passant(board, bit(en_passant & 63))
        board.halfmove_clock = clock
        board.key ^= TURN_KEY if turn else 0
        key_rights(board, board.castling)
        survey(board, board.turn)
        self.top = 0
        self.plies[0].board = fresh

    def _copy_plies(self, other: "BasePosition", first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> None:
        """Becomes the part of `other`'s game from ply `first` to ply `last`."""
        if other is None or other is self or not 0 <= first <= last <= other.top:
            raise ValueError("no such part of the game")
        self._reserve(last - first + 1)
        memcpy(self.plies, cython.address(other.plies[first]), (last - first + 1) * cython.sizeof(Ply))
        self.top, self.is_960 = last - first, other.is_960

    @property
    def _moves_made(self) -> int:
        return self.top

    @property
    def _pieces(self) -> bytes:
        """The piece code on each square."""
        return bytes(cython.cast(cython.p_char, self.current().squares)[:64])

    @property
    def _key(self) -> int:
        """The Zobrist key: equal for positions that count as the same for repetition."""
        return self.current().key

    def _repetitions(self) -> int:
        """How often the current position has stood on the board, this time included."""
        board = self.current()
        seen = 1
        back: cython.Py_ssize_t
        for back in range(2, min(self.top, board.halfmove_clock) + 1, 2):
            seen += self.plies[self.top - back].board.key == board.key
        return seen

    @property
    def chess960(self) -> bool:
        return self.is_960 != 0

    @property
    def turn(self) -> bool:
        """The side to move: True is White."""
        return self.current().turn == WHITE

    @property
    def halfmove_clock(self) -> int:
        return self.current().halfmove_clock

    @property
    def castling_rights(self) -> int:
        """The rooks that may still castle, as a bitboard."""
        return self.current().castling

    @property
    def ep_square(self) -> int | None:
        """The square that a pawn has just passed, whether or not it can be taken."""
        return lowest_bit(self.current().en_passant) if self.current().en_passant else None

    @property
    def occupied(self) -> int:
        return occupancy(self.current())

    @property
    def legal_moves(self) -> LegalMoves:
        moves = cython.declare(MoveBuffer)
        found: LegalMoves = LegalMoves.__new__(LegalMoves)
        as_list: list[Move] = cython.cast(list, found)
        for index in range(generate(self.current(), ALL_MOVES, moves)):
            as_list.append(known_move(outer_code(moves[index], self.is_960)))
        return found

    @property
    def move_stack(self) -> list[Move]:
        """The moves made so far, as a new list."""
        index: cython.Py_ssize_t
        return [known_move(self.plies[index].move) for index in range(1, self.top + 1)]

    def push(self, move: Move) -> None:
        """Makes a legal move, or passes with the null move when not in check. Raises IllegalMoveError."""
        code: MoveCode = inner_code(self.current(), move.code, self.is_960)
        if code == NO_MOVE and (move.code != NO_MOVE or self.current().checkers):
            raise IllegalMoveError(f"{move} is not a legal move in {self.fen()}")
        self._advance(code)

    @cython.final
    @cython.cfunc
    def _advance(self, move: MoveCode) -> object:
        if self.top + 2 > self.capacity:
            self._reserve(self.top + 2)
        child: BoardRef = cython.address(self.plies[self.top + 1].board)
        if move == NO_MOVE:
            make_null_move(child, self.current())
        else:
            make_move(child, self.current(), move)
        self.top += 1
        self.plies[self.top].move = outer_code(move, self.is_960)
        return None

    def fen(self) -> str:
        raise NotImplementedError

    def pop(self) -> Move:
        """Takes the last move back and returns it. Raises IndexError if there is none."""
        if self.top == 0:
            raise IndexError("there is no move to take back")
        self.top -= 1
        return known_move(self.plies[self.top + 1].move)

    def peek(self) -> Move:
        """The last move. Raises IndexError if there is none."""
        if self.top == 0:
            raise IndexError("no move has been made")
        return known_move(self.plies[self.top].move)

    def is_legal(self, move: Move) -> bool:
        return inner_code(self.current(), move.code, self.is_960) != NO_MOVE

    def is_capture(self, move: Move) -> bool:
        board = self.current()
        touched = bit(origin_of(move.code)) ^ bit(target_of(move.code))
        return touched & board.colors[board.turn ^ 1] != 0 or self.is_en_passant(move)

    def is_en_passant(self, move: Move) -> bool:
        board, origin = self.current(), origin_of(move.code)
        takes = PAWN_ATTACKS[board.turn][origin] & board.en_passant & bit(target_of(move.code))
        return kind_at(board, origin) == PAWN and takes != 0

    def is_castling(self, move: Move) -> bool:
        """Whether `move` is a legal castling move."""
        return special_of(inner_code(self.current(), move.code, self.is_960)) == CASTLING

    def is_check(self) -> bool:
        return self.current().checkers != 0

    def is_checkmate(self) -> bool:
        return self.current().checkers != 0 and not has_legal_move(self.current())

    def is_stalemate(self) -> bool:
        return self.current().checkers == 0 and not has_legal_move(self.current())

    def is_insufficient_material(self) -> bool:
        return is_dead(self.current()) != 0

    def has_insufficient_material(self, color: bool) -> bool:
        """Whether `color` could not mate even with the opponent's help."""
        return cannot_mate(self.current(), WHITE if color else BLACK) != 0

    def has_legal_en_passant(self) -> bool:
        return self.current().en_passant_key != 0

    def king(self, color: bool) -> int:
        return king_of(self.current(), WHITE if color else BLACK)

    def _piece_code(self, square: SupportsIndex) -> int:
        at: Square = checked_square(square)
        return self.current().squares[at]

    def attackers_mask(self, color: bool, square: SupportsIndex, occupied: int | None = None) -> int:
        at: Square = checked_square(square)
        side: Color = WHITE if color else BLACK
        blockers: Bitboard = occupancy(self.current()) if occupied is None else occupied
        return attackers_of(self.current(), at, blockers) & self.current().colors[side]

    def attacks_mask(self, square: SupportsIndex) -> int:
        at: Square = checked_square(square)
        board = self.current()
        if kind_at(board, at) == PAWN:
            return PAWN_ATTACKS[board.squares[at] & 1][at]
        return piece_attacks(kind_at(board, at), at, occupancy(board)) if board.squares[at] else 0

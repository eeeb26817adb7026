"""The root of `Position`: a stack of boards. Every argument is checked before it indexes anything."""

from collections.abc import Callable
from typing import Any, Self

import cython

from coachwhip.engine.core.rules.errors import IllegalMoveError

if not cython.compiled:
    from ..intrinsics import free, lowest_bit, memcpy, memset, realloc
    from .attacks import bit, mirrored_ranks
    from .board import men, occupancy, piece_of
    from .constants import BLACK, KING, NO_MOVE, PAWN, PIECE_SLOTS, WHITE
    from .makemove import drop, make_move, make_null_move
    from .moveobject import Move, inner_code, known_move, outer_code
    from .setup import finish_setup
    from .squareset import IntoSquareSet, SquareSet, as_square_set, square_set
    from .types import Bitboard, Board, BoardRef, Color, MoveCode, Plies, Ply

BARE_KINGS = cython.declare(Board)


@cython.cclass
class BasePosition:
    plies: Plies
    top: cython.Py_ssize_t  # the index of the current position, which is the number of moves made
    capacity: cython.Py_ssize_t
    first_ply: cython.Py_ssize_t  # the half-moves before the first board, by its move number
    is_960: cython.bint

    def __cinit__(self) -> None:
        """Starts with bare kings, so that even an object whose `__init__` never ran is safe to use."""
        self._reserve(1)
        self.plies[0].board, self.first_ply = BARE_KINGS, 1

    def __dealloc__(self) -> None:
        free(self.plies)

    @cython.final
    @cython.cfunc
    def _reserve(self, count: cython.Py_ssize_t) -> object:
        if count > self.capacity:
            count += count // 2 + 2
            grown = realloc(self.plies, count * cython.sizeof(Ply))
            if grown is cython.NULL:
                raise MemoryError
            self.plies, self.capacity = cython.cast(Plies, grown), count
        return None

    @cython.final
    @cython.cfunc
    @cython.nogil
    def current(self) -> BoardRef:
        """The board. A push may move it, so copy it before releasing the GIL."""
        return cython.cast(BoardRef, cython.address(self.plies[self.top].board))

    @cython.final
    @cython.cfunc
    @cython.nogil
    def move_number(self) -> cython.Py_ssize_t:
        return (self.first_ply + self.top) // 2 + 1

    @cython.final
    @cython.cfunc
    @cython.nogil
    def _start_from(self, board: BoardRef, move_number: cython.Py_ssize_t) -> cython.void:
        self.plies[0].board = board[0]
        self.top, self.first_ply = 0, 2 * (move_number - 1) + (board.turn == BLACK)

    @cython.final
    @cython.cfunc
    def _slice(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> Any:
        """A new position of the same class, with the game from ply `first` to ply `last`."""
        kind: type = type(self)
        part: BasePosition = kind.__new__(kind)  # type: ignore[call-overload]
        part._reserve(last - first + 1)
        memcpy(part.plies, cython.address(self.plies[first]), (last - first + 1) * cython.sizeof(Ply))
        part.top, part.first_ply, part.is_960 = last - first, self.first_ply + first, self.is_960
        return part

    def _part(self, first: cython.Py_ssize_t, last: cython.Py_ssize_t) -> Self:
        if not 0 <= first <= last <= self.top:
            raise ValueError("no such part of the game")
        part: Self = self._slice(first, last)
        return part

    def copy(self, *, stack: Any = True) -> Self:
        """An independent copy with all of the history, none of it, or its last `stack` moves."""
        kept: cython.Py_ssize_t = self.top if stack is True else stack if stack else 0
        twin: Self = self._slice(self.top - max(0, min(kept, self.top)), self.top)
        return twin

    def root(self) -> Self:
        """The position before the first move."""
        return self._part(0, 0)

    def clear_stack(self) -> None:
        """Forgets the moves made so far."""
        self._start_from(self.current(), self.move_number())

    @cython.final
    @cython.cfunc
    def _rearrange(self, place: Any, swap: Color) -> object:
        """Starts afresh with each bitboard put through `place`, and if `swap` with the colours exchanged."""
        old, fresh = cython.declare(Board, self.current()[0]), cython.declare(Board)
        board: BoardRef = cython.address(fresh)
        memset(board, 0, cython.sizeof(Board))
        for piece in range(piece_of(PAWN, BLACK), PIECE_SLOTS):
            squares: Bitboard = placed(place, men(cython.address(old), piece >> 1, piece & 1)).mask
            if squares & occupancy(board):
                raise ValueError("the transformation puts two men on one square")
            while squares:
                drop(board, piece ^ swap, piece & 1 ^ swap, lowest_bit(squares), True)
                squares &= squares - 1
        board.castling, board.en_passant = (
            placed(place, old.castling).mask,
            placed(place, old.en_passant).mask,
        )
        board.en_passant = bit(lowest_bit(board.en_passant)) if board.en_passant else 0
        board.turn, board.halfmove_clock = old.turn ^ swap, old.halfmove_clock
        finish_setup(board, self.is_960)
        self._start_from(board, self.move_number())
        return None

    def apply_transform(self, f: Callable[[int], IntoSquareSet]) -> None:
        """Moves the men by a function of bitboards, such as `flip_horizontal`, and forgets the history."""
        self._rearrange(f, 0)

    def apply_mirror(self) -> None:
        """Exchanges the colours, the turn, and rank 1 with rank 8, and forgets the history."""
        self._rearrange(None, 1)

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
    def fullmove_number(self) -> int:
        return self.move_number()

    def ply(self) -> int:
        """The half-moves since the start of the game, by the FEN's move number."""
        return self.first_ply + self.top

    @property
    def castling_rights(self) -> int:
        """The rooks that may still castle, as a bitboard."""
        return self.current().castling

    @property
    def ep_square(self) -> int | None:
        """The square that a pawn has just passed, whether or not it can be taken."""
        return lowest_bit(self.current().en_passant) if self.current().en_passant else None

    @property
    def move_stack(self) -> list[Move]:
        """The moves made so far, as a new list."""
        index: cython.Py_ssize_t
        return [known_move(self.plies[index].move) for index in range(1, self.top + 1)]

    def fen(self) -> str:
        raise NotImplementedError

    @cython.final
    @cython.cfunc
    @cython.inline
    def _check_move(self, move: Move, code: MoveCode) -> object:
        """`code` is the move's `inner_code`. The null move is allowed when not in check."""
        if code == NO_MOVE and (move.code != NO_MOVE or self.current().checkers):
            raise IllegalMoveError(f"{move} is not a legal move in {self.fen()}")
        return None

    def push(self, move: Move) -> None:
        """Makes a legal move, or passes with the null move when not in check. Raises IllegalMoveError."""
        code: MoveCode = inner_code(self.current(), move.code, self.is_960)
        self._check_move(move, code)
        self._advance(code)

    @cython.final
    @cython.cfunc
    def _advance(self, move: MoveCode) -> object:
        if self.top + 2 > self.capacity:
            self._reserve(self.top + 2)
        make_or_pass(cython.address(self.plies[self.top + 1].board), self.current(), move)
        self.top += 1
        self.plies[self.top].move = outer_code(move, self.is_960)
        return None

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


@cython.cfunc
@cython.nogil
@cython.inline
def make_or_pass(child: BoardRef, board: BoardRef, move: MoveCode) -> cython.void:
    if move == NO_MOVE:
        make_null_move(child, board)
    else:
        make_move(child, board, move)


@cython.cfunc
def placed(place: Any, squares: Bitboard) -> SquareSet:
    """`place` of the squares, or for None their mirror image."""
    return square_set(mirrored_ranks(squares)) if place is None else as_square_set(place(squares))


@cython.cfunc
def fill_bare_kings() -> object:
    drop(cython.address(BARE_KINGS), piece_of(KING, WHITE), WHITE, 4, True)
    drop(cython.address(BARE_KINGS), piece_of(KING, BLACK), BLACK, 60, True)
    return finish_setup(cython.address(BARE_KINGS), False)


fill_bare_kings()

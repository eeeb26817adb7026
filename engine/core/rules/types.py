"""The types of the rules."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from .constants import KIND_SLOTS, MAX_MOVES, PIECE_SLOTS

Bitboard = cython.ulonglong
Key = cython.ulonglong
Count = cython.ulonglong
Square = cython.int
Color = cython.int
Kind = cython.int
PieceCode = cython.int
MoveCode = cython.int
Score = cython.int
Depth = cython.int

Moves = Span[cython.ushort]
MoveBuffer = Annotated[list[cython.ushort], MAX_MOVES]
BySquare = Annotated[list[Bitboard], 64]
ByColorAndSquare = Annotated[list[list[Bitboard]], 2, 64]
ByPieceAndSquare = Annotated[list[list[Key]], PIECE_SLOTS, 64]
ByTwoSquares = Annotated[list[list[Bitboard]], 64, 64]
SliderAttacks = Annotated[list[Bitboard], 102400 + 5248]  # the rooks' entries and the bishops'


class Magic(Struct):
    mask: Bitboard
    multiplier: Bitboard
    attacks: Span[Bitboard]
    shift: cython.ulonglong


MagicBySquare = Annotated[list[Magic], 64]


class Board(Struct):
    """A position without its history. A move is made on a copy, so nothing is ever undone."""

    kinds: Annotated[list[Bitboard], KIND_SLOTS]  # slot 0 takes the writes for "no piece"
    colors: Annotated[list[Bitboard], 2]
    castling: Bitboard  # the rooks that may still castle
    en_passant: Bitboard  # the square that a pawn has just passed, whether or not it can be taken
    squares: Annotated[list[cython.uchar], 64]
    turn: Color
    halfmove_clock: cython.int
    key: Key
    en_passant_key: Key  # this position's en-passant part of `key`: 0 unless the capture is legal
    group_keys: Annotated[list[Key], 3]  # of Black's pieces, White's pieces, and all pawns

    # What the opponent does to the side to move, set by `survey`.
    checkers: Bitboard
    danger: Bitboard  # attacked squares, seen through our king
    straight_pins: Bitboard  # each line from our king up to and with a pinning piece
    diagonal_pins: Bitboard


BoardRef = cython.pointer[Board]


class Ply(Struct):
    """A position of a game, and the move that led to it."""

    board: Board
    move: cython.int


Plies = Span[Ply]


class PerftEntry(Struct):
    check: Key  # the key XOR the count, so that an entry torn between threads matches nothing
    count: Count


class PerftJob(Struct):
    entries: Span[PerftEntry]
    entry_count: Count
    stop: cython.p_void


PerftEntries = Span[PerftEntry]
PerftJobRef = cython.pointer[PerftJob]


class Pattern(Struct):
    """What the text of a move says. What it leaves open is 0 for a kind, and -1 for a file or rank."""

    kind: Kind
    file: cython.int
    rank: cython.int
    target: Square
    promotion: Kind
    castling: cython.int  # 1 towards the h-file, -1 towards the a-file, 0 for any other move


class TextField(Struct):
    """A part of a string."""

    start: cython.Py_ssize_t
    end: cython.Py_ssize_t


PatternRef = cython.pointer[Pattern]
FieldRef = cython.pointer[TextField]
Letters = Annotated[list[cython.char], 128]  # room for any move or FEN
ByLetter = Annotated[list[cython.uchar], 128]
ByKind = Annotated[list[Score], KIND_SLOTS]
BitboardByKind = Annotated[list[Bitboard], KIND_SLOTS]


class Cover(Struct):
    """The squares that one side attacks."""

    once: Bitboard
    twice: Bitboard
    by_kind: BitboardByKind
    by_lesser: BitboardByKind  # with a man worth less than this kind


CoverRef = cython.pointer[Cover]

"""Bitboards as plain integers, with bit 0 for a1 and bit 63 for h8. Every name here is public."""

from collections import abc

from coachwhip.engine.core.chess import SquareSet

Bitboard = int

BB_EMPTY = 0
BB_ALL = (1 << 64) - 1
BB_SQUARES = [1 << square for square in range(64)]
BB_A1, BB_B1, BB_C1, BB_D1, BB_E1, BB_F1, BB_G1, BB_H1 = BB_SQUARES[0:8]
BB_A2, BB_B2, BB_C2, BB_D2, BB_E2, BB_F2, BB_G2, BB_H2 = BB_SQUARES[8:16]
BB_A3, BB_B3, BB_C3, BB_D3, BB_E3, BB_F3, BB_G3, BB_H3 = BB_SQUARES[16:24]
BB_A4, BB_B4, BB_C4, BB_D4, BB_E4, BB_F4, BB_G4, BB_H4 = BB_SQUARES[24:32]
BB_A5, BB_B5, BB_C5, BB_D5, BB_E5, BB_F5, BB_G5, BB_H5 = BB_SQUARES[32:40]
BB_A6, BB_B6, BB_C6, BB_D6, BB_E6, BB_F6, BB_G6, BB_H6 = BB_SQUARES[40:48]
BB_A7, BB_B7, BB_C7, BB_D7, BB_E7, BB_F7, BB_G7, BB_H7 = BB_SQUARES[48:56]
BB_A8, BB_B8, BB_C8, BB_D8, BB_E8, BB_F8, BB_G8, BB_H8 = BB_SQUARES[56:64]

BB_FILES = [sum(BB_SQUARES[file::8]) for file in range(8)]
BB_RANKS = [0xFF << 8 * rank for rank in range(8)]
BB_FILE_A, BB_FILE_B, BB_FILE_C, BB_FILE_D, BB_FILE_E, BB_FILE_F, BB_FILE_G, BB_FILE_H = BB_FILES
BB_RANK_1, BB_RANK_2, BB_RANK_3, BB_RANK_4, BB_RANK_5, BB_RANK_6, BB_RANK_7, BB_RANK_8 = BB_RANKS
BB_BACKRANKS = BB_RANK_1 | BB_RANK_8
BB_CORNERS = BB_BACKRANKS & (BB_FILE_A | BB_FILE_H)
BB_CENTER = (BB_RANK_4 | BB_RANK_5) & (BB_FILE_D | BB_FILE_E)
BB_DARK_SQUARES = 0xAA55AA55AA55AA55
BB_LIGHT_SQUARES = BB_ALL ^ BB_DARK_SQUARES

popcount = int.bit_count


def lsb(bb: Bitboard) -> int:
    """The lowest square, or -1."""
    return msb(bb & -bb)


def msb(bb: Bitboard) -> int:
    """The highest square, or -1."""
    return bb.bit_length() - 1


def scan_forward(bb: Bitboard) -> abc.Iterator[int]:
    return iter(SquareSet(bb))


def scan_reversed(bb: Bitboard) -> abc.Iterator[int]:
    return reversed(SquareSet(bb))


def ray(a: int, b: int) -> Bitboard:
    """The whole rank, file or diagonal through both squares, or nothing."""
    return SquareSet.ray(a, b).mask


def between(a: int, b: int) -> Bitboard:
    """The squares strictly between two that share a line."""
    return SquareSet.between(a, b).mask


def flip_vertical(bb: Bitboard) -> Bitboard:
    return SquareSet(bb).mirror().mask


def flip_horizontal(bb: Bitboard) -> Bitboard:
    return flip_vertical(rotate_180(bb))


def flip_diagonal(bb: Bitboard) -> Bitboard:
    """About a1-h8."""
    bits = f"{SquareSet(bb).mask:064b}"
    return int("".join([bits[file::8] for file in range(8)]), 2)


def flip_anti_diagonal(bb: Bitboard) -> Bitboard:
    """About h1-a8."""
    return rotate_180(flip_diagonal(bb))


def rotate_90(bb: Bitboard) -> Bitboard:
    """Clockwise."""
    return flip_vertical(flip_diagonal(bb))


def rotate_180(bb: Bitboard) -> Bitboard:
    return int(f"{SquareSet(bb).mask:064b}"[::-1], 2)


def rotate_270(bb: Bitboard) -> Bitboard:
    return rotate_180(rotate_90(bb))


def _shifter(east: int, north: int) -> abc.Callable[[Bitboard], Bitboard]:
    """What leaves the board is lost."""
    landing = sum(BB_FILES[max(east, 0) : 8 + east])
    step = 8 * north + east
    return (lambda b: b << step & landing) if step > 0 else (lambda b: b >> -step & landing)


shift_up, shift_2_up = _shifter(0, 1), _shifter(0, 2)
shift_down, shift_2_down = _shifter(0, -1), _shifter(0, -2)
shift_right, shift_2_right = _shifter(1, 0), _shifter(2, 0)
shift_left, shift_2_left = _shifter(-1, 0), _shifter(-2, 0)
shift_up_left, shift_up_right = _shifter(-1, 1), _shifter(1, 1)
shift_down_left, shift_down_right = _shifter(-1, -1), _shifter(1, -1)

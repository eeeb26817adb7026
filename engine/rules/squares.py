"""Squares, files and ranks: their numbers, distances and reflections. Every name here is public."""

import functools

Square = int
File = int
Rank = int

SQUARES = list(range(64))
A1, B1, C1, D1, E1, F1, G1, H1 = SQUARES[0:8]
A2, B2, C2, D2, E2, F2, G2, H2 = SQUARES[8:16]
A3, B3, C3, D3, E3, F3, G3, H3 = SQUARES[16:24]
A4, B4, C4, D4, E4, F4, G4, H4 = SQUARES[24:32]
A5, B5, C5, D5, E5, F5, G5, H5 = SQUARES[32:40]
A6, B6, C6, D6, E6, F6, G6, H6 = SQUARES[40:48]
A7, B7, C7, D7, E7, F7, G7, H7 = SQUARES[48:56]
A8, B8, C8, D8, E8, F8, G8, H8 = SQUARES[56:64]

FILES = list(range(8))
RANKS = list(range(8))
FILE_A, FILE_B, FILE_C, FILE_D, FILE_E, FILE_F, FILE_G, FILE_H = FILES
RANK_1, RANK_2, RANK_3, RANK_4, RANK_5, RANK_6, RANK_7, RANK_8 = RANKS
FILE_NAMES = list("abcdefgh")
RANK_NAMES = list("12345678")


def square(file_index: File, rank_index: Rank) -> Square:
    return 8 * rank_index + file_index


def square_file(square: Square) -> File:
    return square % 8


def square_rank(square: Square) -> Rank:
    return square // 8


def file_name(file: File) -> str:
    return FILE_NAMES[file]


def rank_name(rank: Rank) -> str:
    return RANK_NAMES[rank]


def parse_file(name: str) -> File:
    if name not in FILE_NAMES:
        raise ValueError(f"{name!r:.20} is not a file: those go from a to h")
    return FILE_NAMES.index(name)


def parse_rank(name: str) -> Rank:
    if name not in RANK_NAMES:
        raise ValueError(f"{name!r:.20} is not a rank: those go from 1 to 8")
    return RANK_NAMES.index(name)


def square_distance(a: Square, b: Square) -> int:
    """In a king's moves."""
    return max(abs(a % 8 - b % 8), abs(a // 8 - b // 8))


def square_manhattan_distance(a: Square, b: Square) -> int:
    return abs(a % 8 - b % 8) + abs(a // 8 - b // 8)


@functools.cache
def _knight_distances(start: Square) -> dict[Square, int]:
    distances, waiting = {start: 0}, [start]
    for here in waiting:
        for there in SQUARES:
            if there not in distances and abs((here % 8 - there % 8) * (here // 8 - there // 8)) == 2:
                distances[there] = distances[here] + 1
                waiting.append(there)
    return distances


def square_knight_distance(a: Square, b: Square) -> int:
    return _knight_distances(SQUARES[a])[SQUARES[b]]


def square_flip_vertical(square: Square) -> Square:
    return square ^ A8


def square_flip_horizontal(square: Square) -> Square:
    return square ^ H1


def square_flip_diagonal(square: Square) -> Square:
    """About a1-h8."""
    return 8 * (square % 8) + square // 8


def square_flip_anti_diagonal(square: Square) -> Square:
    """About h1-a8."""
    return H8 - square_flip_diagonal(square)


def square_rotate_90(square: Square) -> Square:
    """Clockwise."""
    return square_flip_vertical(square_flip_diagonal(square))


def square_rotate_180(square: Square) -> Square:
    return H8 - square


def square_rotate_270(square: Square) -> Square:
    return H8 - square_rotate_90(square)


square_mirror = square_flip_vertical
SQUARES_MIRRORED = SQUARES_180 = list(map(square_mirror, SQUARES))  # the order of a FEN

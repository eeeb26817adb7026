"""Standard algebraic notation: written strictly, read as people write it."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from ..position.moves import castling_rooks
    from ..rules.attacks import EVERYWHERE, FILE_A, RANK_1, bit, piece_attacks
    from ..rules.baseposition import BasePosition
    from ..rules.board import (
        encode_move,
        kind_at,
        king_of,
        men,
        occupancy,
        origin_of,
        promotion_of,
        special_of,
        target_of,
        victim_of,
    )
    from ..rules.constants import BISHOP, CASTLING, KING, KNIGHT, NO_MOVE, PAWN, QUEEN, ROOK
    from ..rules.makemove import make_move
    from ..rules.movegen import has_legal_move, is_legal_code
    from ..rules.moveobject import Move, inner_code, known_move, outer_code, square_named
    from ..rules.types import (
        Bitboard,
        Board,
        BoardRef,
        Kind,
        Letters,
        MoveBuffer,
        MoveCode,
        Moves,
        Pattern,
        PatternRef,
    )

CASTLING_SIDES = {"OO": 1, "OOO": -1, "oo": 1, "ooo": -1, "00": 1, "000": -1}


@cython.cfunc
def kind_named(letter: cython.Py_UCS4) -> Kind:
    """A small b is a file, not a bishop."""
    if letter in "Nn♘♞":
        return KNIGHT
    if letter in "B♗♝":
        return BISHOP
    if letter in "Rr♖♜":
        return ROOK
    if letter in "Qq♕♛":
        return QUEEN
    if letter in "Kk♔♚":
        return KING
    return PAWN if letter in "P♙♟" else 0


@cython.cfunc
def read_pattern(text: str, pattern: PatternRef) -> cython.bint:
    """Reads `Nf3`, `exd6e.p.`, `e8Q`, `Ng1-f3!?`, `0-0`, `g1f3` and their like, from both ends inwards."""
    start: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t = len(text)
    while end and text[end - 1] in "+#!?†‡)":
        end -= 1
    if end > 4 and text[end - 1] in ".p":
        end = len(text[:end].removesuffix(".").removesuffix("e.p").removesuffix("ep").rstrip(" +#"))
    pattern.kind = pattern.promotion = pattern.castling = pattern.target = 0
    pattern.file = pattern.rank = -1
    if end < 2:
        return False
    if text[0] in "Oo0":
        pattern.castling = CASTLING_SIDES.get(
            text[:end].replace("-", "").replace("–", "").replace("\u2011", ""), 0
        )
        return pattern.castling != 0
    pattern.promotion = BISHOP if text[end - 1] == "b" else kind_named(text[end - 1])
    if pattern.promotion:
        end -= 2 if text[end - 2] in "=/(" else 1
    if end < 2 or square_named(text, end - 2) < 0:
        return False
    pattern.target = square_named(text, end - 2)
    end -= 2
    pattern.kind = kind_named(text[0])
    start += pattern.kind != 0
    if start < end and text[start] in "abcdefgh":
        pattern.file, start = ord(text[start]) - ord("a"), start + 1
    if start < end and text[start] in "12345678":
        pattern.rank, start = ord(text[start]) - ord("1"), start + 1
    if not pattern.kind and (pattern.file < 0 or pattern.rank < 0):
        pattern.kind = PAWN
        pattern.file = pattern.target & 7 if pattern.file < 0 else pattern.file
    return start == end or (start == end - 1 and text[start] in "x-:X×–")


@cython.cfunc
@cython.nogil
def fitting_moves(board: BoardRef, pattern: PatternRef, chess960: cython.bint, moves: Moves) -> cython.int:
    us = board.turn
    count: cython.int = 0
    if pattern.castling:
        rooks = castling_rooks(board, us, pattern.castling)
        moves[0] = encode_move(king_of(board, us), lowest_bit(rooks), CASTLING) if rooks else NO_MOVE
        return is_legal_code(board, moves[0])
    origins: Bitboard = men(board, pattern.kind, us) if pattern.kind else board.colors[us]
    origins &= FILE_A << pattern.file if pattern.file >= 0 else EVERYWHERE
    origins &= RANK_1 << 8 * pattern.rank if pattern.rank >= 0 else EVERYWHERE
    while origins and pattern.promotion != PAWN and pattern.promotion != KING:
        move = inner_code(
            board, encode_move(lowest_bit(origins), pattern.target, pattern.promotion), chess960
        )
        origins &= origins - 1
        if move != NO_MOVE and (special_of(move) != CASTLING or (pattern.file >= 0 and pattern.rank >= 0)):
            moves[count] = move
            count += 1
    return count


@cython.cfunc
@cython.nogil
def rivals_of(board: BoardRef, move: MoveCode) -> Bitboard:
    """The other pieces of the same kind that may go to the same square."""
    kind, target = kind_at(board, origin_of(move)), target_of(move)
    others = (
        piece_attacks(kind, target, occupancy(board)) & men(board, kind, board.turn) & ~bit(origin_of(move))
    )
    rivals: Bitboard = 0
    while others:
        if is_legal_code(board, encode_move(lowest_bit(others), target, 0)):
            rivals |= bit(lowest_bit(others))
        others &= others - 1
    return rivals


@cython.cfunc
@cython.nogil
@cython.inline
def put_letter(
    letters: cython.p_char, length: cython.int, letter: cython.int, wanted: cython.bint
) -> cython.int:
    letters[length] = letter
    return length + 1 if wanted else length


@cython.cfunc
def ascii_text(letters: cython.p_char, length: cython.int) -> str:
    text: str = letters[:length].decode("ascii")
    return text


@cython.cfunc
def write_san(board: BoardRef, move: MoveCode) -> str:
    return write_algebraic(board, move, False)


@cython.cfunc
def write_algebraic(board: BoardRef, move: MoveCode, in_full: cython.bint) -> str:
    """`Nf3`, or `Ng1-f3` if `in_full`."""
    if move == NO_MOVE:
        return "--"
    child, letters = cython.declare(Board), cython.declare(Letters)
    make_move(cython.address(child), board, move)
    mark = "" if not child.checkers else "+" if has_legal_move(cython.address(child)) else "#"
    origin, target = origin_of(move), target_of(move)
    if special_of(move) == CASTLING:
        return ("O-O" if target > origin else "O-O-O") + mark
    initials: cython.p_char = b" PNBRQK"
    kind, captures = kind_at(board, origin), victim_of(board, move)
    rivals: Bitboard = 0 if kind == PAWN else rivals_of(board, move)
    same_file, same_rank = rivals & FILE_A << (origin & 7), rivals & RANK_1 << (origin & 56)
    needs_file: cython.bint = (
        captures != 0 if kind == PAWN else rivals != 0 and (same_rank != 0 or same_file == 0)
    )
    length = put_letter(letters, 0, initials[kind], kind != PAWN)
    length = put_letter(letters, length, ord("a") + (origin & 7), needs_file or in_full)
    length = put_letter(letters, length, ord("1") + (origin >> 3), same_file != 0 or in_full)
    length = put_letter(letters, length, ord("x") if captures else ord("-"), captures != 0 or in_full)
    length = put_letter(letters, length, ord("a") + (target & 7), True)
    length = put_letter(letters, length, ord("1") + (target >> 3), True)
    length = put_letter(letters, length, ord("="), promotion_of(move) != 0)
    length = put_letter(letters, length, initials[promotion_of(move)], promotion_of(move) != 0)
    return ascii_text(letters, length) + mark


def move_pattern(text: str) -> tuple[int, int, int, int, int, int] | None:
    """The fields of `Pattern`, or None if the text is no move."""
    said = cython.declare(Pattern)
    if not read_pattern(text, cython.address(said)):
        return None
    return said.kind, said.file, said.rank, said.target, said.promotion, said.castling


def moves_named(position: BasePosition, text: str) -> list[Move]:
    """The legal moves that the text could mean."""
    said, moves = cython.declare(Pattern), cython.declare(MoveBuffer)
    if not read_pattern(text, cython.address(said)):
        return []
    count = fitting_moves(position.current(), cython.address(said), position.is_960, moves)
    return [known_move(outer_code(moves[index], position.is_960)) for index in range(count)]


def has_null_move(position: BasePosition) -> bool:
    index: cython.Py_ssize_t
    for index in range(position.top):
        if position.plies[index + 1].move == NO_MOVE:
            return True
    return False


def history_in_san(position: BasePosition, first: cython.Py_ssize_t) -> list[str]:
    """The moves made, from the one with index `first` on."""
    found = []
    index: cython.Py_ssize_t
    for index in range(max(first, 0), position.top):
        board: BoardRef = cython.address(position.plies[index].board)
        found.append(write_san(board, inner_code(board, position.plies[index + 1].move, position.is_960)))
    return found


def captures_made(position: BasePosition) -> list[int]:
    """The codes of the pieces captured so far, in order."""
    found = []
    index: cython.Py_ssize_t
    for index in range(position.top):
        board: BoardRef = cython.address(position.plies[index].board)
        move = inner_code(board, position.plies[index + 1].move, position.is_960)
        if move != NO_MOVE and victim_of(board, move):
            found.append(2 * victim_of(board, move) + (board.turn ^ 1))
    return found

"""Reads and writes FEN, with castling rights as in X-FEN or Shredder-FEN."""

import cython

from coachwhip.engine.core.position.piece import CODES_BY_SYMBOL
from coachwhip.engine.core.rules.errors import InvalidFenError

if not cython.compiled:
    from ..intrinsics import highest_bit, lowest_bit, memset
    from ..rules.attacks import FILE_A, FILE_H, bit, own_rank
    from ..rules.board import men
    from ..rules.constants import BLACK, KING, PIECE_SLOTS, ROOK, WHITE
    from ..rules.makemove import drop
    from ..rules.moveobject import AnyText, checked_text, square_named
    from ..rules.setup import finish_setup
    from ..rules.types import (
        Bitboard,
        Board,
        BoardRef,
        ByLetter,
        Color,
        FieldRef,
        Letters,
        PieceCode,
        TextField,
    )
    from .san import ascii_text, put_letter

STARTING_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
MAX_COUNTER = cython.declare(cython.const[cython.int], 1_000_000)
PIECE_BY_LETTER = cython.declare(ByLetter)


@cython.cfunc
def next_field(text: str, field: FieldRef) -> cython.void:
    """Moves on to the next run of letters. At the end of the text it is empty."""
    at = field.end
    while at < len(text) and text[at].isspace():
        at += 1
    field.start = at
    while at < len(text) and not text[at].isspace():
        at += 1
    field.end = at


@cython.cfunc
def quoted_field(text: str, field: FieldRef) -> str:
    return repr(text[field.start : min(field.end, field.start + 20)])


@cython.cfunc
def refuse_board(text: str, fault: str) -> object:
    """A wrong number of ranks goes before any other fault, as it makes a rank's number meaningless."""
    if not text.strip():
        raise InvalidFenError("the FEN is empty")
    ranks = text.split(None, 1)[0].count("/") + 1
    raise InvalidFenError(fault if ranks == 8 else f"the board needs 8 ranks and has {ranks}")


@cython.cfunc
def read_men(text: str, field: FieldRef, board: BoardRef) -> object:
    """The first field. It is most of the text, so its end is found on the way."""
    rank: cython.int = 7
    file: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    field.end = len(text)
    for at in range(len(text)):
        letter: cython.int = ord(text[at])
        piece: PieceCode = PIECE_BY_LETTER[letter] if letter < 128 else 0
        if piece:
            if file < 8:
                drop(board, piece, piece & 1, 8 * rank + file, True)
            file += 1
        elif ord("1") <= letter <= ord("8"):
            file += letter - ord("0")
        elif text[at].isspace():
            if file or rank < 7:
                field.end = at
                break
        elif letter != ord("/"):
            fault = f"{text[at : at + 1]!r} on rank {rank + 1} is neither a piece nor a digit from 1 to 8"
            refuse_board(text, fault)
        elif file != 8 or not rank:
            refuse_board(text, f"rank {rank + 1} needs 8 squares and has {file}")
        else:
            rank, file = rank - 1, 0
    if file != 8 or rank:
        refuse_board(text, f"rank {rank + 1} needs 8 squares and has {file}")
    return None


@cython.cfunc
def is_castling_field(text: str, field: FieldRef) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(field.start, field.end):
        if text[at] not in "KQABCDEFGHkqabcdefgh-":
            return False
    return 1 <= field.end - field.start <= 8


@cython.cfunc
def claimed_rook(board: BoardRef, letter: cython.Py_UCS4, chess960: cython.bint) -> Bitboard:
    """A file's letter names a rook. In Chess960, K and Q name the outermost one on that side of the king."""
    color: Color = WHITE if letter.isupper() else BLACK
    home = own_rank(color, 0)
    if letter not in "KQkq":
        return 0 if letter == "-" else home & FILE_A << ord(letter) - (ord("A") if color else ord("a"))
    if not chess960:
        return home & (FILE_H if letter in "Kk" else FILE_A)
    west = men(board, KING, color) - 1
    rooks = men(board, ROOK, color) & home & (~west if letter in "Kk" else west)
    return bit(highest_bit(rooks) if letter in "Kk" else lowest_bit(rooks)) if rooks else 0


@cython.cfunc
def read_counter(text: str, field: FieldRef, name: str) -> object:
    value: cython.int = 0
    at: cython.Py_ssize_t
    for at in range(field.start, field.end):
        value = 10 * value + ord(text[at]) - ord("0")
        if text[at] not in "0123456789" or value > MAX_COUNTER:
            found = quoted_field(text, field)
            raise InvalidFenError(f"the {name} must be a number from 0 to {MAX_COUNTER}, not {found}")
    next_field(text, field)
    return value


@cython.cfunc
def read_rights(text: str, field: FieldRef, board: BoardRef, chess960: cython.bint) -> object:
    """Castling and en passant. Either may be missing, as each is known by its shape."""
    known: cython.int = 0
    at: cython.Py_ssize_t
    if is_castling_field(text, field):
        for at in range(field.start, field.end):
            board.castling |= claimed_rook(board, text[at], chess960)
        known += 1
        next_field(text, field)
    passed = square_named(text, field.start) if field.end - field.start == 2 else -1
    if passed >= 0 or (field.end - field.start == 1 and text[field.start] == "-"):
        board.en_passant = bit(passed) if passed >= 0 else 0
        known += 1
        next_field(text, field)
    if known < 2 and field.start < field.end and not text[field.start : field.end].isdigit():
        found = quoted_field(text, field)
        raise InvalidFenError(f"{found} is neither castling rights nor an en-passant square")
    return None


@cython.cfunc
def read_fen(fen: object, board: BoardRef, chess960: cython.bint) -> object:
    """Fills `board`, and returns the move number. Only the men and the side to move are needed."""
    text, span = checked_text(fen, "a FEN"), cython.declare(TextField)
    field: FieldRef = cython.address(span)
    memset(board, 0, cython.sizeof(Board))
    read_men(text, field, board)
    next_field(text, field)
    if field.end - field.start != 1 or text[field.start] not in "wbWB":
        found = quoted_field(text, field) if field.start < field.end else "missing"
        raise InvalidFenError(f"the side to move must be w or b, and is {found}")
    board.turn = WHITE if text[field.start] in "wW" else BLACK
    next_field(text, field)
    read_rights(text, field, board, chess960)
    board.halfmove_clock = cython.cast(cython.int, read_counter(text, field, "halfmove clock"))
    number = read_counter(text, field, "move number")
    if field.start < field.end:
        raise InvalidFenError(f"{quoted_field(text, field)} follows the end of the FEN")
    finish_setup(board, chess960)
    return number or 1


def dropped_castling(fen: AnyText, chess960: cython.bint = False) -> str:
    """The letters of the castling rights that the FEN claims and its board contradicts."""
    board, span = cython.declare(Board), cython.declare(TextField)
    read_fen(fen, cython.address(board), chess960)
    text = checked_text(fen, "a FEN")
    span.end = 0
    for _ in range(3):
        next_field(text, cython.address(span))
    dropped = ""
    if is_castling_field(text, cython.address(span)):
        for letter in text[span.start : span.end].replace("-", ""):
            if not claimed_rook(cython.address(board), letter, chess960) & board.castling:
                dropped += letter
    return dropped


@cython.cfunc
@cython.nogil
def put_men(letters: cython.p_char, pieces: cython.p_uchar) -> cython.int:
    symbols: cython.p_char = b"..pPnNbBrRqQkK"
    length: cython.int = 0
    first: cython.int
    for first in range(56, -8, -8):
        gap: cython.int = 0
        for square in range(first, first + 8):
            piece: PieceCode = pieces[square]
            length = put_letter(letters, length, ord("0") + gap, (piece != 0) & (gap != 0))
            length = put_letter(letters, length, symbols[piece], piece != 0)
            gap = (gap + 1) * (piece == 0)
        length = put_letter(letters, length, ord("0") + gap, gap != 0)
        length = put_letter(letters, length, ord("/"), first != 0)
    return length


def write_board(pieces: bytes) -> str:
    """The first field of a FEN, from a piece code for each square. The men need not make a position."""
    if len(pieces) != 64 or max(pieces) >= PIECE_SLOTS:
        raise ValueError("a board is 64 piece codes")
    letters = cython.declare(Letters)
    return ascii_text(letters, put_men(letters, cython.cast(cython.p_uchar, pieces)))


@cython.cfunc
@cython.nogil
def put_castling(
    letters: cython.p_char, length: cython.int, board: BoardRef, shredder: cython.bint
) -> cython.int:
    color: Color
    for color in range(WHITE, BLACK - 1, -1):
        rights, rooks = board.castling & board.colors[color], men(board, ROOK, color) & own_rank(color, 0)
        while rights:
            rook = highest_bit(rights)
            rights ^= bit(rook)
            kingside: cython.bint = bit(rook) > men(board, KING, color)
            letter: cython.int = ord("k") if kingside else ord("q")
            if shredder or rook != (highest_bit(rooks) if kingside else lowest_bit(rooks)):
                letter = ord("a") + (rook & 7)
            length = put_letter(letters, length, letter + color * (ord("A") - ord("a")), True)
    return put_letter(letters, length, ord("-"), board.castling == 0)


@cython.cfunc
@cython.nogil
def put_counter(letters: cython.p_char, length: cython.int, number: cython.Py_ssize_t) -> cython.int:
    """With a space before it."""
    length = (
        put_counter(letters, length, number // 10)
        if number > 9
        else put_letter(letters, length, ord(" "), True)
    )
    return put_letter(letters, length, ord("0") + number % 10, True)


@cython.cfunc
@cython.nogil
def put_position(
    letters: cython.p_char, board: BoardRef, shredder: cython.bint, passed: Bitboard
) -> cython.int:
    """The first four fields, with `passed` as the en-passant square."""
    length = put_letter(letters, put_men(letters, board.squares), ord(" "), True)
    length = put_letter(letters, length, ord("w") if board.turn == WHITE else ord("b"), True)
    length = put_castling(letters, put_letter(letters, length, ord(" "), True), board, shredder)
    length = put_letter(letters, length, ord(" "), True)
    if not passed:
        return put_letter(letters, length, ord("-"), True)
    length = put_letter(letters, length, ord("a") + (lowest_bit(passed) & 7), True)
    return put_letter(letters, length, ord("1") + (lowest_bit(passed) >> 3), True)


@cython.cfunc
def fill_piece_letters() -> object:
    for symbol, code in CODES_BY_SYMBOL.items():
        PIECE_BY_LETTER[ord(symbol)] = code
    return None


fill_piece_letters()

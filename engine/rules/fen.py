"""Reads and writes the text of a FEN. Whether its position can be played is for the core to say."""

import re
from typing import NamedTuple

from coachwhip.engine.core.chess import SQUARE_NAMES, BasePosition
from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.pieces import CODES_BY_SYMBOL, SquareSet

STARTING_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
MAX_COUNTER = 1_000_000

_CELLS = {symbol: bytes([code]) for symbol, code in CODES_BY_SYMBOL.items()} | {
    str(gap): bytes(gap) for gap in range(1, 9)
}
_SYMBOLS = bytes.maketrans(bytes([0, *CODES_BY_SYMBOL.values()]), "".join(["1", *CODES_BY_SYMBOL]).encode())
_CASTLING = re.compile("[KQA-Hkqa-h-]{1,8}")
_EN_PASSANT = re.compile("[a-h][1-8]")


class Setup(NamedTuple):
    pieces: bytes  # a piece code for each square
    turn: bool
    castling: int  # the claimed rooks, as a bitboard
    en_passant: int  # 0 for none
    halfmove_clock: int
    fullmove_number: int


def _read_board(text: str) -> bytes:
    rows = text.split("/")
    if len(rows) != 8:
        raise InvalidFenError(f"the board needs 8 ranks and has {len(rows)}")
    pieces = b""
    for rank, row in enumerate(reversed(rows), 1):
        try:
            cells = b"".join([_CELLS[letter] for letter in row])
        except KeyError as error:
            raise InvalidFenError(
                f"{error} on rank {rank} is neither a piece nor a digit from 1 to 8"
            ) from None
        if len(cells) != 8:
            raise InvalidFenError(f"rank {rank} needs 8 squares and has {len(cells)}")
        pieces += cells
    return pieces


def _home_rank(pieces: bytes, white: bool) -> str:
    return (pieces[:8] if white else pieces[56:]).translate(_SYMBOLS).decode()


def _read_castling(text: str, pieces: bytes, chess960: bool) -> int:
    """A file's letter names a rook. In Chess960, K and Q name the outermost one on that side of the king."""
    rooks = 0
    for letter in text.replace("-", ""):
        white = letter.isupper()
        file = "abcdefgh".find(letter.lower())
        if file < 0:
            file = 7 if letter in "Kk" else 0
            if chess960:
                rank = _home_rank(pieces, white)
                king, rook = rank.find("K" if white else "k"), "R" if white else "r"
                file = rank.rfind(rook, king + 1) if file else rank.find(rook, 0, king)
        if file >= 0:
            rooks |= 1 << (file if white else 56 + file)
    return rooks


def _read_counter(text: str, name: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= MAX_COUNTER):
        raise InvalidFenError(f"the {name} must be a number from 0 to {MAX_COUNTER}, not {text[:20]!r}")
    return int(text)


def read_fen(fen: str, chess960: bool) -> Setup:
    """Only the board and the side to move are needed. Each later field is known by its shape."""
    fields = fen.split()
    if not fields:
        raise InvalidFenError("the FEN is empty")
    pieces = _read_board(fields[0])
    if len(fields) < 2 or fields[1].lower() not in ("w", "b"):
        found = repr(fields[1][:20]) if fields[1:] else "missing"
        raise InvalidFenError(f"the side to move must be w or b, and is {found}")
    rest = fields[2:]
    castling = en_passant = 0
    if rest and _CASTLING.fullmatch(rest[0]):
        castling = _read_castling(rest.pop(0), pieces, chess960)
    if rest and (rest[0] == "-" or _EN_PASSANT.fullmatch(rest[0])):
        square = rest.pop(0)
        en_passant = 0 if square == "-" else SQUARE_NAMES.index(square)
    if rest and len(fields) - len(rest) < 4 and not rest[0].isdigit():
        raise InvalidFenError(f"{rest[0][:20]!r} is neither castling rights nor an en-passant square")
    if len(rest) > 2:
        raise InvalidFenError(f"{rest[2][:20]!r} follows the end of the FEN")
    clock = _read_counter(rest[0], "halfmove clock") if rest else 0
    number = _read_counter(rest[1], "move number") if rest[1:] else 1
    return Setup(pieces, fields[1].lower() == "w", castling, en_passant, clock, max(number, 1))


def write_board(pieces: bytes) -> str:
    cells = pieces.translate(_SYMBOLS).decode()
    text = "/".join([cells[start : start + 8] for start in range(56, -8, -8)])
    for gap in range(8, 1, -1):
        text = text.replace("1" * gap, str(gap))
    return text


def _write_castling(rooks: int, pieces: bytes, shredder: bool) -> str:
    text = ""
    for square in sorted(SquareSet(rooks), key=lambda square: (square // 8, -square)):
        white, file = square < 8, square % 8
        rank = _home_rank(pieces, white)
        kingside = file > rank.find("K" if white else "k")
        outermost = rank[file] not in (rank[file + 1 :] if kingside else rank[:file])
        letter = "qk"[kingside] if outermost and not shredder else "abcdefgh"[file]
        text += letter.upper() if white else letter
    return text or "-"


def write_fen(setup: Setup, shredder: bool) -> str:
    castling = _write_castling(setup.castling, setup.pieces, shredder)
    en_passant = SQUARE_NAMES[setup.en_passant] if setup.en_passant else "-"
    counters = f"{setup.halfmove_clock} {setup.fullmove_number}"
    return f"{write_board(setup.pieces)} {'w' if setup.turn else 'b'} {castling} {en_passant} {counters}"


def dropped_castling(fen: str, chess960: bool = False) -> str:
    """The letters of the castling rights that the FEN claims and its board contradicts."""
    setup, position = read_fen(fen, chess960), BasePosition()
    position._set_up(*setup[:5], chess960)
    claims = "".join(filter(_CASTLING.fullmatch, fen.split()[2:3])).replace("-", "")
    kept = position.castling_rights
    return "".join(claim for claim in claims if not _read_castling(claim, setup.pieces, chess960) & kept)

"""Making moves, and the Zobrist keys that follow them."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from ..splitmix import scramble
    from .attacks import bit, own_rank, pawn_attacks
    from .board import castled_king, castled_rook, men, origin_of, piece_of, special_of, survey, target_of
    from .constants import BLACK, CASTLING, EN_PASSANT, KING, PAWN, PIECE_SLOTS, ROOK, WHITE
    from .movegen import en_passant_pawns
    from .types import (
        Bitboard,
        BoardRef,
        ByPieceAndSquare,
        BySquare,
        Color,
        Key,
        MoveCode,
        PieceCode,
        Square,
    )

PAWN_GROUP = cython.declare(cython.const[cython.int], 2)
TURN_KEY = cython.declare(cython.const[Key], 0xC0AC4B1B5EED0001)
PIECE_KEYS = cython.declare(ByPieceAndSquare)  # all 0 for "no piece"
RIGHT_KEYS = cython.declare(BySquare)  # a castling rook's square, or the en-passant square


@cython.cfunc
@cython.nogil
def fill_keys() -> cython.void:
    for square in range(64):
        RIGHT_KEYS[square] = scramble(square + 1)
        for piece in range(piece_of(PAWN, BLACK), PIECE_SLOTS):
            PIECE_KEYS[piece][square] = scramble(64 * piece + square + 1)


@cython.cfunc
@cython.nogil
@cython.inline
def toggle_key(board: BoardRef, piece: PieceCode, square: Square) -> cython.void:
    board.key ^= PIECE_KEYS[piece][square]
    board.group_keys[PAWN_GROUP if piece >> 1 == PAWN else piece & 1] ^= PIECE_KEYS[piece][square]


@cython.cfunc
@cython.nogil
@cython.inline
def lift(board: BoardRef, piece: PieceCode, color: Color, square: Square, keyed: cython.bint) -> cython.void:
    """Takes `piece` off its square. It may be "no piece", which saves a capture its branch."""
    board.kinds[piece >> 1] ^= bit(square)
    board.colors[color] &= ~bit(square)
    board.squares[square] = 0
    if keyed:
        toggle_key(board, piece, square)


@cython.cfunc
@cython.nogil
@cython.inline
def drop(board: BoardRef, piece: PieceCode, color: Color, square: Square, keyed: cython.bint) -> cython.void:
    board.kinds[piece >> 1] ^= bit(square)
    board.colors[color] |= bit(square)
    board.squares[square] = piece
    if keyed:
        toggle_key(board, piece, square)


@cython.cfunc
@cython.nogil
@cython.inline
def key_rights(board: BoardRef, changed_rooks: Bitboard) -> cython.void:
    """Brings the key up to date with castling and en passant, once the men stand and the turn is set."""
    while changed_rooks:
        board.key ^= RIGHT_KEYS[lowest_bit(changed_rooks)]
        changed_rooks &= changed_rooks - 1
    board.key ^= board.en_passant_key
    board.en_passant_key = 0
    neighbours = pawn_attacks(board.turn ^ 1, board.en_passant) & men(board, PAWN, board.turn)
    if neighbours and en_passant_pawns(board):
        board.en_passant_key = RIGHT_KEYS[lowest_bit(board.en_passant)]
        board.key ^= board.en_passant_key


@cython.cfunc
@cython.nogil
@cython.inline
def make_move_for(
    child: BoardRef, board: BoardRef, move: MoveCode, us: Color, keyed: cython.bint
) -> cython.void:
    """Sets `child` to `board` after a legal move of `us`. Unless `keyed`, its keys and clock are junk."""
    origin, target, special = origin_of(move), target_of(move), special_of(move)
    piece: PieceCode = board.squares[origin]
    taken: PieceCode = board.squares[target]
    child[0] = board[0]
    lift(child, piece, us, origin, keyed)
    if special == CASTLING:
        lift(child, piece_of(ROOK, us), us, target, keyed)
        drop(child, piece, us, castled_king(origin, target), keyed)
        drop(child, piece_of(ROOK, us), us, castled_rook(origin, target), keyed)
        taken = 0
    elif special == EN_PASSANT:
        lift(child, piece_of(PAWN, us ^ 1), us ^ 1, target ^ 8, keyed)
        drop(child, piece, us, target, keyed)
    else:
        lift(child, taken, us ^ 1, target, keyed)
        drop(child, piece_of(special, us) if special else piece, us, target, keyed)
    is_pawn: cython.bint = piece == piece_of(PAWN, us)
    child.turn = us ^ 1
    child.en_passant = cython.cast(Bitboard, is_pawn & (origin ^ target == 16)) << (target ^ 8)
    child.castling &= ~(bit(origin) | bit(target) | (own_rank(us, 0) if piece == piece_of(KING, us) else 0))
    if keyed:
        child.halfmove_clock = 0 if is_pawn or taken else board.halfmove_clock + 1
        child.key ^= TURN_KEY
        key_rights(child, board.castling ^ child.castling)
    survey(child, us ^ 1)


@cython.cfunc
@cython.nogil
def make_move(child: BoardRef, board: BoardRef, move: MoveCode) -> cython.void:
    if board.turn == WHITE:
        make_move_for(child, board, move, WHITE, True)
    else:
        make_move_for(child, board, move, BLACK, True)


@cython.cfunc
@cython.nogil
def make_null_move(child: BoardRef, board: BoardRef) -> cython.void:
    """Passes the turn. The side to move must not be in check."""
    child[0] = board[0]
    child.turn ^= 1
    child.en_passant = 0
    child.halfmove_clock += 1
    child.key ^= TURN_KEY
    key_rights(child, 0)
    survey(child, child.turn)


@cython.cfunc
@cython.nogil
@cython.inline
def likely_key_after(board: BoardRef, move: MoveCode) -> Key:
    """The key after `move` if it is an ordinary one: good enough to prefetch with."""
    origin, target = origin_of(move), target_of(move)
    moved = PIECE_KEYS[board.squares[origin]][origin] ^ PIECE_KEYS[board.squares[origin]][target]
    return board.key ^ board.en_passant_key ^ TURN_KEY ^ moved ^ PIECE_KEYS[board.squares[target]][target]


fill_keys()

"""Reading a board and a move: who stands where, who attacks what."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from .attacks import (
        BETWEEN,
        DARK_SQUARES,
        DIAGONALS,
        KING_ATTACKS,
        KNIGHT_ATTACKS,
        PAWN_ATTACKS,
        STRAIGHTS,
        bishop_attacks,
        bit,
        pawn_attacks,
        piece_attacks,
        rook_attacks,
        several,
    )
    from .constants import BISHOP, BLACK, CASTLING, EN_PASSANT, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
    from .types import Bitboard, BoardRef, Color, Kind, MoveCode, PieceCode, Square


@cython.cfunc
@cython.nogil
@cython.inline
def encode_move(origin: Square, target: Square, special: cython.int) -> MoveCode:
    return origin | target << 6 | special << 12


@cython.cfunc
@cython.nogil
@cython.inline
def origin_of(move: MoveCode) -> Square:
    return move & 63


@cython.cfunc
@cython.nogil
@cython.inline
def target_of(move: MoveCode) -> Square:
    return move >> 6 & 63


@cython.cfunc
@cython.nogil
@cython.inline
def special_of(move: MoveCode) -> cython.int:
    return move >> 12


@cython.cfunc
@cython.nogil
@cython.inline
def promotion_of(move: MoveCode) -> Kind:
    return special_of(move) if KNIGHT <= special_of(move) <= QUEEN else 0


@cython.cfunc
@cython.nogil
@cython.inline
def castled_king(king: Square, rook: Square) -> Square:
    return (king & 56) + (6 if rook > king else 2)


@cython.cfunc
@cython.nogil
@cython.inline
def castled_rook(king: Square, rook: Square) -> Square:
    return (king & 56) + (5 if rook > king else 3)


@cython.cfunc
@cython.nogil
@cython.inline
def piece_of(kind: Kind, color: Color) -> PieceCode:
    return 2 * kind + color


@cython.cfunc
@cython.nogil
@cython.inline
def kind_at(board: BoardRef, square: Square) -> Kind:
    return board.squares[square] >> 1


@cython.cfunc
@cython.nogil
@cython.inline
def victim_of(board: BoardRef, move: MoveCode) -> Kind:
    """The kind that `move` captures, or 0."""
    if special_of(move) == EN_PASSANT:
        return PAWN
    return 0 if special_of(move) == CASTLING else kind_at(board, target_of(move))


@cython.cfunc
@cython.nogil
@cython.inline
def is_noisy(board: BoardRef, move: MoveCode) -> cython.bint:
    return special_of(move) != CASTLING and (special_of(move) | board.squares[target_of(move)]) != 0


@cython.cfunc
@cython.nogil
@cython.inline
def occupancy(board: BoardRef) -> Bitboard:
    return board.colors[WHITE] | board.colors[BLACK]


@cython.cfunc
@cython.nogil
@cython.inline
def men(board: BoardRef, kind: Kind, color: Color) -> Bitboard:
    return board.kinds[kind] & board.colors[color]


@cython.cfunc
@cython.nogil
@cython.inline
def diagonal_sliders(board: BoardRef) -> Bitboard:
    return board.kinds[BISHOP] | board.kinds[QUEEN]


@cython.cfunc
@cython.nogil
@cython.inline
def straight_sliders(board: BoardRef) -> Bitboard:
    return board.kinds[ROOK] | board.kinds[QUEEN]


@cython.cfunc
@cython.nogil
@cython.inline
def king_of(board: BoardRef, color: Color) -> Square:
    return lowest_bit(men(board, KING, color))


@cython.cfunc
@cython.nogil
@cython.inline
def has_pieces(board: BoardRef, color: Color) -> cython.bint:
    """Whether `color` has more than king and pawns."""
    return board.colors[color] & ~(board.kinds[PAWN] | board.kinds[KING]) != 0


@cython.cfunc
@cython.nogil
@cython.inline
def attacks_from(board: BoardRef, square: Square) -> Bitboard:
    if kind_at(board, square) == PAWN:
        return PAWN_ATTACKS[board.squares[square] & 1][square]
    return piece_attacks(kind_at(board, square), square, occupancy(board)) if board.squares[square] else 0


@cython.cfunc
@cython.nogil
def attackers_of(board: BoardRef, square: Square, occupied: Bitboard) -> Bitboard:
    """The men of both colours that attack `square`, if only `occupied` blocked lines."""
    return (
        (PAWN_ATTACKS[WHITE][square] & men(board, PAWN, BLACK))
        | (PAWN_ATTACKS[BLACK][square] & men(board, PAWN, WHITE))
        | (KNIGHT_ATTACKS[square] & board.kinds[KNIGHT])
        | (KING_ATTACKS[square] & board.kinds[KING])
        | (bishop_attacks(square, occupied) & diagonal_sliders(board))
        | (rook_attacks(square, occupied) & straight_sliders(board))
    )


@cython.cfunc
@cython.nogil
@cython.inline
def checking_squares(board: BoardRef, kind: Kind) -> Bitboard:
    """From where a man of the side to move would check. Discovered checks are left out."""
    king = king_of(board, board.turn ^ 1)
    if kind == PAWN:
        return PAWN_ATTACKS[board.turn ^ 1][king]
    return 0 if kind == KING else piece_attacks(kind, king, occupancy(board))


@cython.cfunc
@cython.nogil
@cython.inline
def checks_directly(board: BoardRef, move: MoveCode) -> cython.bint:
    return checking_squares(board, kind_at(board, origin_of(move))) >> target_of(move) & 1


@cython.cfunc
@cython.nogil
@cython.inline
def attacked_by(board: BoardRef, color: Color, occupied: Bitboard) -> Bitboard:
    attacked = pawn_attacks(color, men(board, PAWN, color)) | KING_ATTACKS[king_of(board, color)]
    pieces = men(board, KNIGHT, color)
    while pieces:
        attacked |= KNIGHT_ATTACKS[lowest_bit(pieces)]
        pieces &= pieces - 1
    pieces = diagonal_sliders(board) & board.colors[color]
    while pieces:
        attacked |= bishop_attacks(lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    pieces = straight_sliders(board) & board.colors[color]
    while pieces:
        attacked |= rook_attacks(lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    return attacked


@cython.cfunc
@cython.nogil
@cython.inline
def trace_snipers(board: BoardRef, king: Square, snipers: Bitboard) -> Bitboard:
    """Adds the sliders aimed at `king` that give check to the checkers, and returns the others' pins."""
    pins: Bitboard = 0
    while snipers:
        sniper = lowest_bit(snipers)
        snipers &= snipers - 1
        blockers = BETWEEN[king][sniper] & occupancy(board)
        if not blockers:
            board.checkers |= bit(sniper)
        elif not several(blockers):
            pins |= BETWEEN[king][sniper] | bit(sniper)
    return pins


@cython.cfunc
@cython.nogil
@cython.inline
def survey(board: BoardRef, us: Color) -> cython.void:
    """Works out the checks, pins and attacked squares that bind `us`, the side to move."""
    king, theirs = king_of(board, us), board.colors[us ^ 1]
    board.danger = attacked_by(board, us ^ 1, occupancy(board) ^ bit(king))
    board.checkers = theirs & (
        (PAWN_ATTACKS[us][king] & board.kinds[PAWN]) | (KNIGHT_ATTACKS[king] & board.kinds[KNIGHT])
    )
    board.diagonal_pins = trace_snipers(board, king, DIAGONALS[king] & diagonal_sliders(board) & theirs)
    board.straight_pins = trace_snipers(board, king, STRAIGHTS[king] & straight_sliders(board) & theirs)


@cython.cfunc
@cython.nogil
def cannot_mate(board: BoardRef, color: Color) -> cython.bint:
    """Whether the material alone rules out that `color` ever mates, even with the opponent's help."""
    ours = board.colors[color] & ~board.kinds[KING]
    if ours & (board.kinds[PAWN] | straight_sliders(board)):
        return False
    if ours & board.kinds[KNIGHT]:
        # A lone knight needs an enemy man to wall the king in, and a queen there would take the knight.
        return not several(ours) and not board.colors[color ^ 1] & ~(board.kinds[KING] | board.kinds[QUEEN])
    bishops = board.kinds[BISHOP]
    one_shade: cython.bint = not bishops & DARK_SQUARES or not bishops & ~DARK_SQUARES
    return not ours or (one_shade and not board.kinds[PAWN] | board.kinds[KNIGHT])


@cython.cfunc
@cython.nogil
@cython.inline
def is_dead(board: BoardRef) -> cython.bint:
    if board.kinds[PAWN] | straight_sliders(board):
        return False
    return cannot_mate(board, WHITE) and cannot_mate(board, BLACK)

"""The generator of legal moves.

One body both lists and counts: given no buffer, it adds up bitboards and writes nothing. So perft, which
counts its last ply, proves the code that the search plays from.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, popcount
    from ..lanes import Lanes, lane_count, lowest_bits, past_turn, store_short_lanes, turns_for
    from .attacks import (
        BACK_RANKS,
        BETWEEN,
        EVERYWHERE,
        KING_ATTACKS,
        KNIGHT_ATTACKS,
        PAWN_ATTACKS,
        advance,
        advance_east,
        advance_west,
        bishop_attacks,
        bit,
        own_rank,
        pawn_attacks,
        piece_attacks,
        rook_attacks,
        several,
    )
    from .board import (
        attackers_of,
        castled_king,
        castled_rook,
        diagonal_sliders,
        encode_move,
        kind_at,
        king_of,
        men,
        occupancy,
        origin_of,
        promotion_of,
        special_of,
        straight_sliders,
        target_of,
    )
    from .constants import (
        ALL_MOVES,
        BLACK,
        CASTLING,
        EN_PASSANT,
        KING,
        KNIGHT,
        NOISY_MOVES,
        PAWN,
        QUEEN,
        QUIET_MOVES,
        WHITE,
    )
    from .types import Bitboard, BoardRef, Color, MoveCode, Moves, Square


@cython.cfunc
@cython.nogil
@cython.inline
def add_in_series(
    moves: Moves, count: cython.int, first: MoveCode, stride: cython.int, targets: Bitboard
) -> cython.int:
    """The move to square 0 would be `first`, and each next square's code is `stride` more."""
    end = count + popcount(targets)
    if moves is not cython.NULL:
        for turn in range(turns_for(targets)):
            codes: Lanes = first + stride * lowest_bits(targets)
            store_short_lanes(cython.address(moves[count + turn * lane_count()]), codes)
            targets = past_turn(targets)
    return end


@cython.cfunc
@cython.nogil
@cython.inline
def add_moves(moves: Moves, count: cython.int, origin: Square, targets: Bitboard) -> cython.int:
    return add_in_series(moves, count, encode_move(origin, 0, 0), encode_move(0, 1, 0), targets)


@cython.cfunc
@cython.nogil
@cython.inline
def add_pawn_moves(moves: Moves, count: cython.int, step: cython.int, targets: Bitboard) -> cython.int:
    return add_in_series(moves, count, -step, encode_move(1, 1, 0), targets)


@cython.cfunc
@cython.nogil
def add_promotions(moves: Moves, count: cython.int, step: cython.int, targets: Bitboard) -> cython.int:
    if moves is cython.NULL:
        return count + 4 * popcount(targets)
    while targets:
        for kind in range(QUEEN, PAWN, -1):
            moves[count] = encode_move(lowest_bit(targets) - step, lowest_bit(targets), kind)
            count += 1
        targets &= targets - 1
    return count


@cython.cfunc
@cython.nogil
@cython.inline
def add_special(moves: Moves, count: cython.int, move: MoveCode) -> cython.int:
    if moves is not cython.NULL:
        moves[count] = move
    return count + 1


@cython.cfunc
@cython.nogil
def en_passant_pawns(board: BoardRef) -> Bitboard:
    """The pawns that may capture en passant. Two men leave their squares, so each is simply tried."""
    us = board.turn
    victim = advance(us ^ 1, board.en_passant)
    candidates = pawn_attacks(us ^ 1, board.en_passant) & men(board, PAWN, us)
    legal: Bitboard = 0
    while candidates:
        pawn = bit(lowest_bit(candidates))
        candidates ^= pawn
        after = occupancy(board) ^ pawn ^ victim ^ board.en_passant
        if not attackers_of(board, king_of(board, us), after) & board.colors[us ^ 1] & after:
            legal |= pawn
    return legal


@cython.cfunc
@cython.nogil
@cython.inline
def may_castle(board: BoardRef, king: Square, rook: Square) -> cython.bint:
    """Whether the way is clear and safe, given the right to castle and no check."""
    if BETWEEN[king][rook] & occupancy(board):
        return False
    king_path = BETWEEN[king][castled_king(king, rook)] | bit(castled_king(king, rook))
    rook_path = BETWEEN[rook][castled_rook(king, rook)] | bit(castled_rook(king, rook))
    others = occupancy(board) ^ bit(king) ^ bit(rook)
    # In Chess960 the rook itself can shield the king's new square: it then shows as pinned.
    return (
        not ((king_path | rook_path) & others)
        | (king_path & board.danger)
        | (board.straight_pins & bit(rook))
    )


@cython.cfunc
@cython.nogil
@cython.inline
def answers_to_check(board: BoardRef, king: Square) -> Bitboard:
    """Where a man other than the king may land, as far as checks go."""
    if not board.checkers:
        return EVERYWHERE
    return 0 if several(board.checkers) else board.checkers | BETWEEN[king][lowest_bit(board.checkers)]


@cython.cfunc
@cython.nogil
@cython.inline
def generate_pawn_moves(
    board: BoardRef, us: Color, wanted: cython.int, allowed: Bitboard, moves: Moves, count: cython.int
) -> cython.int:
    north: cython.int = 8 if us == WHITE else -8
    pawns, empty = men(board, PAWN, us), ~occupancy(board)
    straight, diagonal = board.straight_pins, board.diagonal_pins
    free = pawns & ~(straight | diagonal)
    single = (advance(us, free) | (advance(us, pawns & straight) & straight)) & empty
    if wanted & QUIET_MOVES:
        double = advance(us, single & own_rank(us, 2)) & empty
        count = add_pawn_moves(moves, count, north, single & allowed & ~BACK_RANKS)
        count = add_pawn_moves(moves, count, 2 * north, double & allowed)
    if wanted & NOISY_MOVES:
        prey = board.colors[us ^ 1] & allowed
        west = (advance_west(us, free) | (advance_west(us, pawns & diagonal) & diagonal)) & prey
        east = (advance_east(us, free) | (advance_east(us, pawns & diagonal) & diagonal)) & prey
        count = add_pawn_moves(moves, count, north - 1, west & ~BACK_RANKS)
        count = add_pawn_moves(moves, count, north + 1, east & ~BACK_RANKS)
        if pawns & own_rank(us, 6):
            count = add_promotions(moves, count, north, single & allowed & BACK_RANKS)
            count = add_promotions(moves, count, north - 1, west & BACK_RANKS)
            count = add_promotions(moves, count, north + 1, east & BACK_RANKS)
        if pawn_attacks(us ^ 1, board.en_passant) & pawns:
            takers = en_passant_pawns(board)
            while takers:
                move = encode_move(lowest_bit(takers), lowest_bit(board.en_passant), EN_PASSANT)
                count = add_special(moves, count, move)
                takers &= takers - 1
    return count


@cython.cfunc
@cython.nogil
@cython.inline
def generate_piece_moves(
    board: BoardRef, us: Color, allowed: Bitboard, moves: Moves, count: cython.int
) -> cython.int:
    """A pinned slider stays on the pins of its own direction: it cannot reach any but its own line."""
    ours, occupied = board.colors[us], occupancy(board)
    straight, diagonal = board.straight_pins, board.diagonal_pins
    pieces = board.kinds[KNIGHT] & ours & ~(straight | diagonal)
    while pieces:
        origin = lowest_bit(pieces)
        count = add_moves(moves, count, origin, KNIGHT_ATTACKS[origin] & allowed)
        pieces &= pieces - 1
    pieces = diagonal_sliders(board) & ours & ~straight
    while pieces:
        origin = lowest_bit(pieces)
        targets = allowed & diagonal if diagonal & bit(origin) else allowed
        count = add_moves(moves, count, origin, bishop_attacks(origin, occupied) & targets)
        pieces &= pieces - 1
    pieces = straight_sliders(board) & ours & ~diagonal
    while pieces:
        origin = lowest_bit(pieces)
        targets = allowed & straight if straight & bit(origin) else allowed
        count = add_moves(moves, count, origin, rook_attacks(origin, occupied) & targets)
        pieces &= pieces - 1
    return count


@cython.cfunc
@cython.nogil
@cython.inline
def generate_for(board: BoardRef, us: Color, wanted: cython.int, moves: Moves) -> cython.int:
    """Writes the `wanted` legal moves of `us`, the side to move, unless `moves` is NULL, and counts them."""
    king = king_of(board, us)
    landing: Bitboard = 0
    if wanted & NOISY_MOVES:
        landing |= board.colors[us ^ 1]
    if wanted & QUIET_MOVES:
        landing |= ~occupancy(board)
    answers = answers_to_check(board, king)
    count = generate_pawn_moves(board, us, wanted, answers, moves, 0)
    count = generate_piece_moves(board, us, landing & answers, moves, count)
    count = add_moves(moves, count, king, KING_ATTACKS[king] & landing & ~board.danger)
    if wanted & QUIET_MOVES and not board.checkers:
        rooks = board.castling & board.colors[us]
        while rooks:
            if may_castle(board, king, lowest_bit(rooks)):
                count = add_special(moves, count, encode_move(king, lowest_bit(rooks), CASTLING))
            rooks &= rooks - 1
    return count


@cython.cfunc
@cython.nogil
def generate(board: BoardRef, wanted: cython.int, moves: Moves) -> cython.int:
    if moves is cython.NULL:
        return generate_for(board, board.turn, wanted, cython.NULL)
    if board.turn == WHITE:
        return generate_for(board, WHITE, wanted, moves)
    return generate_for(board, BLACK, wanted, moves)


@cython.cfunc
@cython.nogil
def has_legal_move(board: BoardRef) -> cython.bint:
    return generate(board, ALL_MOVES, cython.NULL) != 0


@cython.cfunc
@cython.nogil
def pawn_targets(board: BoardRef, origin: Square) -> Bitboard:
    """Where the pawn could go if its king did not matter, en passant aside."""
    us, empty = board.turn, ~occupancy(board)
    single = advance(us, bit(origin)) & empty
    double = advance(us, single & own_rank(us, 2)) & empty
    return single | double | (PAWN_ATTACKS[us][origin] & board.colors[us ^ 1])


@cython.cfunc
@cython.nogil
def is_legal_code(board: BoardRef, move: MoveCode) -> cython.bint:
    """Whether `generate` would list `move`. Any 16 bits may be given: a hash entry can hold anything."""
    us, origin, target = board.turn, origin_of(move), target_of(move)
    kind, king = kind_at(board, origin), king_of(board, us)
    if not board.colors[us] & bit(origin):
        return False
    if special_of(move) == CASTLING:
        has_right: cython.bint = origin == king and board.castling & board.colors[us] & bit(target) != 0
        return has_right and not board.checkers and may_castle(board, king, target)
    if special_of(move) == EN_PASSANT:
        return board.en_passant == bit(target) and en_passant_pawns(board) & bit(origin) != 0
    promotes: cython.bint = kind == PAWN and BACK_RANKS & bit(target) != 0
    if (not promotion_of(move)) if promotes else special_of(move) != 0:
        return False
    targets = pawn_targets(board, origin) if kind == PAWN else piece_attacks(kind, origin, occupancy(board))
    if not targets & ~board.colors[us] & bit(target):
        return False
    if kind == KING:
        return not board.danger & bit(target)
    pinned = (board.straight_pins | board.diagonal_pins) & bit(origin)
    if pinned and not (BETWEEN[king][target] & bit(origin)) | (BETWEEN[king][origin] & bit(target)):
        return False
    return answers_to_check(board, king) & bit(target) != 0

"""Retrograde analysis: where White wins with one material, and in how many plies.

It works on all squares of Black's king at once, as a bitboard. Black's wins are those of the material with
the colours exchanged.
"""

import cython

if not cython.compiled:
    from ..endings.constants import SMALL_MEN
    from ..intrinsics import lowest_bit, map_pages, unmap_pages
    from ..rules.attacks import (
        BACK_RANKS,
        BETWEEN,
        FILE_A,
        FILE_H,
        KING_ATTACKS,
        PAWN_ATTACKS,
        advance,
        bit,
        own_rank,
        piece_attacks,
    )
    from ..rules.constants import BLACK, KING, KNIGHT, PAWN, WHITE
    from ..rules.types import Bitboard, Color, Kind, Square
    from .types import (
        ANY_VALUE,
        BLACK_TO_MOVE,
        CORNERED,
        LOST,
        NEWLY_WON,
        NOT_WON,
        WHITE_TO_MOVE,
        Material,
        MaterialRef,
        Placing,
        Placings,
    )


@cython.cfunc
@cython.inline
def square_in(placing: Placing, man: cython.int) -> Square:
    return placing >> 6 * man & 63


@cython.cfunc
@cython.inline
def moved_to(placing: Placing, man: cython.int, target: Square) -> Placing:
    return placing & ~(63 << 6 * man) | target << 6 * man


@cython.cfunc
@cython.inline
def without(placing: Placing, man: cython.int) -> Placing:
    return placing & (1 << 6 * man) - 1 | placing >> 6 * (man + 1) << 6 * man


@cython.cfunc
@cython.inline
def occupied_in(material: MaterialRef, placing: Placing) -> Bitboard:
    """0 if two men share a square."""
    occupied: Bitboard = 0
    for man in range(material.count):
        if occupied & bit(square_in(placing, man)):
            return 0
        occupied |= bit(square_in(placing, man))
    return occupied


@cython.cfunc
@cython.inline
def reach_of(material: MaterialRef, placing: Placing, man: cython.int, occupied: Bitboard) -> Bitboard:
    """The squares that a man attacks, if Black's king is in nobody's way."""
    piece, square = material.pieces[man], square_in(placing, man)
    return (
        PAWN_ATTACKS[piece & 1][square] if piece >> 1 == PAWN else piece_attacks(piece >> 1, square, occupied)
    )


@cython.cfunc
def mark_legal(material: MaterialRef, placing: Placing) -> cython.void:
    occupied, king = occupied_in(material, placing), square_in(placing, 0)
    white = black = ~(occupied | KING_ATTACKS[king]) if occupied else occupied
    for man in range(1, material.count):
        reach = reach_of(material, placing, man, occupied)
        if material.pieces[man] & 1 == WHITE:
            white &= ~reach
        elif reach & bit(king):
            black &= BETWEEN[square_in(placing, man)][king]
    material.sets[WHITE_TO_MOVE][placing] = material.sets[NOT_WON][placing] = white
    material.sets[BLACK_TO_MOVE][placing] = black


@cython.cfunc
def by_quiet_moves(
    material: MaterialRef, placing: Placing, us: Color, goal: cython.int, asked: Bitboard
) -> Bitboard:
    """Of the `asked` positions, those that a move brings into the set `goal` without zeroing the clock."""
    reached: Bitboard = 0
    if us == BLACK:
        reached = material.sets[goal][placing]
        beside = (reached & ~FILE_A) >> 1 | (reached & ~FILE_H) << 1
        reached = beside | (reached | beside) << 8 | (reached | beside) >> 8
    occupied = occupied_in(material, placing)
    for man in range(material.count):
        if asked & ~reached and material.pieces[man] & 1 == us and material.pieces[man] >> 1 != PAWN:
            origin, targets = square_in(placing, man), reach_of(material, placing, man, occupied) & ~occupied
            while targets:
                target = lowest_bit(targets)
                reached |= material.sets[goal][moved_to(placing, man, target)] & ~BETWEEN[origin][target]
                targets &= targets - 1
    return asked & reached


@cython.cfunc
def by_landing(
    material: MaterialRef,
    placing: Placing,
    man: cython.int,
    target: Square,
    victim: cython.int,
    goal: cython.int,
) -> Bitboard:
    """Where a capture or pawn move leads into the set `goal`, with any promotion. `victim` is 0 for none."""
    promotes: cython.bint = material.pieces[man] >> 1 == PAWN and BACK_RANKS & bit(target) != 0
    after = moved_to(placing, man, target)
    reached: Bitboard = 0
    kind: Kind
    for kind in range(KNIGHT, KING if promotes else KNIGHT + 1):
        then: MaterialRef = material.promoted[man][kind] if promotes else material
        reached |= then.taken[victim].sets[goal][without(after, victim)] if victim else then.sets[goal][after]
    return reached & ~BETWEEN[square_in(placing, man)][target]


@cython.cfunc
def by_captures(material: MaterialRef, placing: Placing, us: Color, goal: cython.int) -> Bitboard:
    reached: Bitboard = 0
    occupied = occupied_in(material, placing)
    for victim in range(1, material.count):
        target = square_in(placing, victim)
        if material.pieces[victim] & 1 == us:
            continue
        if us == BLACK and material.taken[victim].sets[goal][without(placing, victim)] & bit(target):
            reached |= KING_ATTACKS[target]
        for man in range(material.count):
            if material.pieces[man] & 1 == us and reach_of(material, placing, man, occupied) & bit(target):
                reached |= by_landing(material, placing, man, target, victim, goal)
    return reached


@cython.cfunc
def by_pushes(material: MaterialRef, placing: Placing, us: Color, goal: cython.int) -> Bitboard:
    """With four men, en passant is never the only move, so it can only spoil a double step."""
    reached: Bitboard = 0
    empty = ~occupied_in(material, placing)
    for man in range(1, material.count):
        single = advance(us, bit(square_in(placing, man))) & empty
        if material.pieces[man] != 2 * PAWN + us or not single:
            continue
        reached |= by_landing(material, placing, man, lowest_bit(single), 0, goal)
        double = advance(us, single & own_rank(us, 2)) & empty
        leaps: Bitboard = by_landing(material, placing, man, lowest_bit(double), 0, goal) if double else 0
        for other in range(1, material.count if goal == us else 1):
            if (
                material.pieces[other] == 2 * PAWN + (us ^ 1)
                and reach_of(material, placing, other, 0) & single
            ):
                leaps &= ~by_landing(material, placing, other, lowest_bit(single), man, us ^ 1)
        reached |= leaps
    return reached


@cython.cfunc
def by_zeroing(material: MaterialRef, placing: Placing, us: Color, goal: cython.int) -> Bitboard:
    return by_captures(material, placing, us, goal) | by_pushes(material, placing, us, goal)


@cython.cfunc
def mark_ends(material: MaterialRef, placing: Placing) -> cython.void:
    """The mates, and what captures and pawn moves decide."""
    white, black = material.sets[WHITE_TO_MOVE][placing], material.sets[BLACK_TO_MOVE][placing]
    mobile = by_quiet_moves(material, placing, BLACK, WHITE_TO_MOVE, black)
    mobile |= by_zeroing(material, placing, BLACK, WHITE_TO_MOVE)
    material.sets[LOST][placing] = black & ~white & ~mobile
    material.sets[CORNERED][placing] = black & mobile & ~by_zeroing(material, placing, BLACK, NOT_WON)
    material.sets[NEWLY_WON][placing] = white & by_zeroing(material, placing, WHITE, LOST)


@cython.cfunc
def find_wins(material: MaterialRef, placing: Placing) -> cython.void:
    if material.sets[NOT_WON][placing]:
        won = by_quiet_moves(material, placing, WHITE, LOST, material.sets[NOT_WON][placing])
        material.sets[NEWLY_WON][placing] |= won


@cython.cfunc
def find_losses(material: MaterialRef, placing: Placing) -> cython.bint:
    asked = material.sets[CORNERED][placing] & ~material.sets[LOST][placing]
    lost = asked & ~by_quiet_moves(material, placing, BLACK, NOT_WON, asked) if asked else asked
    material.sets[LOST][placing] |= lost
    return lost != 0


@cython.cfunc
def note_plies(values: cython.p_uchar, placing: Placing, kings: Bitboard, plies: cython.int) -> cython.void:
    while kings:
        values[placing << 6 | lowest_bit(kings)] = plies
        kings &= kings - 1


@cython.cfunc
def solve_placings(
    material: MaterialRef, placings: Placings, count: cython.int, values: cython.p_uchar
) -> cython.void:
    """A ply at a time: its wins come from the losses of the ply before, and its losses from those wins."""
    for at in range(count):
        mark_legal(material, placings[at])
    for at in range(count):
        mark_ends(material, placings[at])
    more_wins: cython.bint = True
    more_losses: cython.bint = True
    plies: cython.int = 0
    while more_wins or more_losses:
        plies += 1
        for at in range(count if more_losses else 0):
            find_wins(material, placings[at])
        more_losses = False
        for at in range(count if more_wins else 0):
            more_losses |= find_losses(material, placings[at])
        more_wins = False
        for at in range(count):
            won = material.sets[NEWLY_WON][placings[at]] & material.sets[NOT_WON][placings[at]]
            material.sets[NOT_WON][placings[at]] ^= won
            note_plies(values, placings[at], won, plies)
            more_wins |= won != 0
    for at in range(count):
        note_plies(values, placings[at], material.sets[NOT_WON][placings[at]], 0)
        note_plies(values, placings[at], by_captures(material, placings[at], WHITE, LOST), ANY_VALUE)


@cython.final
@cython.cclass
class Analysis:
    """`values` has a byte for each placing and square of Black's king, with White to move."""

    material: MaterialRef
    values = cython.declare(bytearray, visibility="readonly")
    successors: list["Analysis"]  # held, so that the material's pointers stay good

    def __cinit__(self, pieces: bytes, successors: dict[tuple[int, int], "Analysis"]) -> None:
        """`pieces` are the men but the kings. A successor is for such a man, and its new kind or 0."""
        self.material = cython.cast(MaterialRef, map_pages(cython.sizeof(Material)))
        if self.material is cython.NULL:
            raise MemoryError
        self.material.count = 1 + min(len(pieces), SMALL_MEN - 2)
        self.material.pieces[0] = 2 * KING + WHITE
        self.values = bytearray([ANY_VALUE]) * (64 << 6 * self.material.count)
        self.successors = list(successors.values())
        man: cython.int
        kind: Kind
        successor: Analysis
        for man in range(1, self.material.count):
            self.material.pieces[man] = pieces[man - 1]
            successor = successors[man - 1, 0]
            self.material.taken[man] = successor.material
            for kind in range(KNIGHT, KING if self.material.pieces[man] >> 1 == PAWN else KNIGHT):
                successor = successors[man - 1, kind]
                self.material.promoted[man][kind] = successor.material

    def __init__(self, pieces: bytes, successors: dict[tuple[int, int], "Analysis"]) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.material, cython.sizeof(Material))

    def solve(self, pawns: dict[int, int]) -> None:
        """Solves the positions with these men on these squares. Those after a pawn move must come first."""
        fixed: Placing = 0
        free: Placing = (1 << 6 * self.material.count) - 1
        for man, square in pawns.items():
            fixed, free = moved_to(fixed, man + 1, square), moved_to(free, man + 1, 0)
        room = bytearray(cython.sizeof(Placing) << 6 * (self.material.count - len(pawns)))
        placings = cython.cast(Placings, cython.cast(cython.p_uchar, room))
        count: cython.int = 0
        others: Placing = 0
        while True:
            placings[count] = fixed | others
            count += occupied_in(self.material, fixed | others) != 0
            others = others - free & free
            if not others:
                break
        solve_placings(self.material, placings, count, cython.cast(cython.p_uchar, self.values))

"""Placements: counts the last four pieces with one popcount for each way to place two of them.

Once few cells are open, they are numbered anew as spots, which fit one word on any board. All ways to place
the last two pieces are listed (the far pairs), and those for the two before (the near pairs). A set of pairs
is a bit mask, so each earlier piece strikes out all the pairs that it attacks with one AND.
"""

import cython

if not cython.compiled:
    from ..intrinsics import is_raised, lowest_bit, memset, popcount
    from .constants import MAX_PAIRS, PAIR_WORDS
    from .geometry import add_cell, has_cell, reach_of, size_of
    from .types import GeometryRef, PairSet, PairsRef, SpotsRef, WalkRef, Word, WordByGroup, Words

FEWEST_PAIRS = cython.declare(cython.const[cython.int], 28)  # fewer do not repay the tables
MOST_EARLY_PAIRS = cython.declare(cython.const[cython.int], 160)  # with many pieces to go, more can wait


@cython.cfunc
@cython.nogil
@cython.inline
def most_pairs(geometry: GeometryRef, piece: cython.int, cells: Words, words: cython.int) -> cython.int:
    one, other = geometry.group_of[piece], geometry.group_of[piece + 1]
    size = size_of(cython.address(cells[one * words]), words)
    return (
        size * (size - 1) // 2
        if one == other
        else size * size_of(cython.address(cells[other * words]), words)
    )


@cython.cfunc
@cython.nogil
@cython.inline
def open_to_any(
    geometry: GeometryRef, depth: cython.int, cells: Words, words: cython.int, word: cython.int
) -> Word:
    either: Word = 0
    for group in range(geometry.group_of[depth], geometry.groups):
        either |= cells[group * words + word]
    return either


@cython.cfunc
@cython.nogil
@cython.inline
def suits_pairs(geometry: GeometryRef, depth: cython.int, cells: Words, words: cython.int) -> cython.bint:
    """`cells` has those open to each group. A queen or a rook would leave too little of the tables."""
    left, letter = geometry.pieces - depth, geometry.letters[geometry.group_of[depth]]
    if left < 5 or letter == ord("Q") or letter == ord("R"):
        return False
    near = most_pairs(geometry, geometry.pieces - 4, cells, words)
    far = most_pairs(geometry, geometry.pieces - 2, cells, words)
    if min(near, far) < FEWEST_PAIRS or max(near, far) > (MOST_EARLY_PAIRS if left > 6 else MAX_PAIRS):
        return False
    spots: cython.int = 0
    for word in range(words):
        spots += popcount(open_to_any(geometry, depth, cells, words, word))
    return spots <= 64


@cython.cfunc
@cython.nogil
def number_spots(spots: SpotsRef, geometry: GeometryRef, depth: cython.int, cells: Words) -> cython.void:
    words = geometry.words
    count: cython.int = 0
    for word in range(words):
        left = open_to_any(geometry, depth, cells, words, word)
        while left:
            spots.cell[count], count = 64 * word + lowest_bit(left), count + 1
            left &= left - 1
    for group in range(geometry.group_of[depth], geometry.groups):
        spots.open[group] = on_spots(spots, count, cython.address(cells[group * words]))
        for spot in range(count):
            spots.reach[group][spot] = on_spots(
                spots, count, reach_of(geometry, group, spots.cell[spot], words)
            )
    spots.count = count


@cython.cfunc
@cython.nogil
@cython.inline
def on_spots(spots: SpotsRef, count: cython.int, cells: Words) -> Word:
    found: Word = 0
    for spot in range(count - 1, -1, -1):
        found = 2 * found + has_cell(cells, spots.cell[spot])
    return found


@cython.cfunc
@cython.nogil
@cython.inline
def spots_spared(spots: SpotsRef, group: cython.int, spot: cython.int, other: cython.int) -> Word:
    """Where a piece leaves room for a later one of the group `other`. Like pieces come in rising order."""
    spared = ~(spots.reach[group][spot] | spots.reach[other][spot])
    return spared >> spot << spot if group == other else spared


@cython.cfunc
@cython.nogil
def list_pairs(spots: SpotsRef, pairs: PairsRef, one: cython.int, other: cython.int) -> cython.void:
    """Of a piece of the group `one` and one of the group `other`."""
    for side in range(2):
        memset(spots.using[side], 0, 8 * PAIR_WORDS * spots.count)
    count: cython.int = 0
    firsts = spots.open[one]
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        seconds = spots.open[other] & spots_spared(spots, one, first, other)
        while seconds:
            second = lowest_bit(seconds)
            seconds &= seconds - 1
            pairs.first[count], pairs.second[count] = first, second
            add_cell(spots.using[0][first], count)
            add_cell(spots.using[one != other][second], count)
            count += 1
    pairs.count = count
    for word in range(PAIR_WORDS):
        some: cython.int = min(max(count - 64 * word, 0), 64)
        pairs.every[word] = ~cython.cast(Word, 0) >> (64 - some) if some else 0


@cython.cfunc
@cython.nogil
def tabulate_pairs(walk: WalkRef, pairs: PairsRef, depth: cython.int, piece: cython.int) -> cython.void:
    """Lists the pairs for `piece` and the next, and which each earlier piece from `depth` on spares."""
    spots, geometry = cython.address(walk.spots), walk.geometry
    one, other = geometry.group_of[piece], geometry.group_of[piece + 1]
    list_pairs(spots, pairs, one, other)
    spared = cython.declare(PairSet)
    sides: cython.int = 1 if one == other else 2
    for group in range(geometry.group_of[depth], geometry.group_of[piece - 1] + 1):
        left = spots.open[group]
        while left:
            spot = lowest_bit(left)
            left &= left - 1
            for word in range(PAIR_WORDS):
                spared[word] = pairs.every[word]
            for side in range(sides):
                hit = spots.open[other if side else one] & ~spots_spared(
                    spots, group, spot, other if side else one
                )
                while hit:
                    for word in range(PAIR_WORDS):
                        spared[word] &= ~spots.using[side][lowest_bit(hit)][word]
                    hit &= hit - 1
            for word in range(PAIR_WORDS):
                pairs.spared[group][spot][word] = spared[word]


@cython.cfunc
@cython.nogil
@cython.inline
def count_fours(spots: SpotsRef, near: Words, far: Words, far_words: cython.int) -> Word:
    total: Word = 0
    for near_word in range((spots.near.count + 63) >> 6):
        left = near[near_word]
        fitting: Words = spots.fitting[64 * near_word]
        while left:
            for word in range(far_words):
                total += popcount(far[word] & fitting[PAIR_WORDS * lowest_bit(left) + word])
            left &= left - 1
    return total


@cython.cfunc
@cython.nogil
def count_on_spots(walk: WalkRef, depth: cython.int, free: Words, near: Words, far: Words) -> Word:
    """`free` has the spots open to each group, and `near` and `far` the pairs still open."""
    spots, geometry, group = cython.address(walk.spots), walk.geometry, walk.geometry.group_of[depth]
    after = cython.declare(WordByGroup)
    near_after = cython.declare(PairSet)
    far_after = cython.declare(PairSet)
    left, needed, far_words = (
        free[group],
        geometry.group_start[group + 1] - depth,
        (spots.far.count + 63) >> 6,
    )
    total: Word = 0
    while popcount(left) >= needed:
        spot = lowest_bit(left)
        left &= left - 1
        any_near: Word = 0
        any_far: Word = 0
        for word in range(PAIR_WORDS):
            near_after[word] = near[word] & spots.near.spared[group][spot][word]
            far_after[word] = far[word] & spots.far.spared[group][spot][word]
        if depth + 5 < geometry.pieces:
            for word in range(PAIR_WORDS):
                any_near, any_far = any_near | near_after[word], any_far | far_after[word]
            if any_near and any_far and not is_raised(walk.stop):
                for other in range(group, geometry.groups):
                    after[other] = free[other] & spots_spared(spots, group, spot, other)
                total += count_on_spots(walk, depth + 1, after, near_after, far_after)
        elif far_words == 1:  # each constant gives a loop of its own
            total += count_fours(spots, near_after, far_after, 1)
        elif far_words == 2:
            total += count_fours(spots, near_after, far_after, 2)
        elif far_words <= 4:
            total += count_fours(spots, near_after, far_after, 4)
        else:
            total += count_fours(spots, near_after, far_after, PAIR_WORDS)
    return total


@cython.cfunc
@cython.nogil
def count_by_pairs(walk: WalkRef, depth: cython.int, cells: Words) -> Word:
    """The ways to place the rest. Only where `suits_pairs` says so, which keeps the tables in bounds."""
    spots, geometry = cython.address(walk.spots), walk.geometry
    number_spots(spots, geometry, depth, cells)
    tabulate_pairs(walk, cython.address(spots.near), depth, geometry.pieces - 4)
    tabulate_pairs(walk, cython.address(spots.far), depth, geometry.pieces - 2)
    one, other = geometry.group_of[geometry.pieces - 4], geometry.group_of[geometry.pieces - 3]
    for pair in range(spots.near.count):
        first: Words = spots.far.spared[one][spots.near.first[pair]]
        second: Words = spots.far.spared[other][spots.near.second[pair]]
        for word in range(PAIR_WORDS):
            spots.fitting[pair][word] = first[word] & second[word]
    return count_on_spots(walk, depth, spots.open, spots.near.every, spots.far.every)

"""Rook against bishop: the dice, and many games at once."""

import cython

if not cython.compiled:
    from ..intrinsics import memcpy, memset, multiply_high
    from ..splitmix import scramble
    from .constants import GOES_ON, MAX_ROUNDS, ROOK_IS_TAKEN, THROWS
    from .types import Chase, Word, Words

UNEVEN_DRAWS = cython.declare(cython.const[Word], 16)  # 2**64 % THROWS


@cython.cfunc
@cython.nogil
@cython.inline
def next_throw(counter: Words) -> cython.int:
    """One of the 72 throws, all exactly as likely: the few draws that would favour some are rejected."""
    while True:
        counter[0] += 1
        draw = scramble(counter[0])
        if draw * THROWS >= UNEVEN_DRAWS:
            return multiply_high(draw, THROWS)


@cython.cfunc
@cython.nogil
def first_counter(seed: Word, block: Word) -> Word:
    return scramble(scramble(seed + 1) + block)


def random_throws(seed: Word, count: cython.int) -> list[int]:
    counter = first_counter(seed, 0)
    return [next_throw(cython.address(counter)) for _ in range(count)]


def play_games(
    landing: bytes, fate: bytes, start: cython.int, rounds: cython.int, seed: Word, block: Word, games: Word
) -> tuple[list[int], list[int]]:
    """How often the rook was taken in each round, and on each square."""
    chase = cython.declare(Chase)
    if len(landing) != 64 * THROWS or max(landing) > 63 or len(fate) != 64 or not 0 <= rounds <= MAX_ROUNDS:
        raise ValueError("the rules are out of range")
    memset(cython.address(chase), 0, cython.sizeof(Chase))
    memcpy(chase.landing, cython.cast(cython.p_char, landing), 64 * THROWS)
    memcpy(chase.fate, cython.cast(cython.p_char, fate), 64)
    counter = first_counter(seed, block)
    with cython.nogil:
        for _game in range(games):
            square: cython.int = start & 63
            for round_index in range(rounds):
                square = chase.landing[square][next_throw(cython.address(counter))]
                if chase.fate[square] != GOES_ON:
                    chase.taken_in[round_index] += chase.fate[square] == ROOK_IS_TAKEN
                    chase.taken_on[square] += chase.fate[square] == ROOK_IS_TAKEN
                    break
    return [chase.taken_in[index] for index in range(rounds)], [chase.taken_on[index] for index in range(64)]

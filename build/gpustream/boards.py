"""Boards on the GPU, and the random moves that make many new ones of each sample.

A board is four bitboards, turned so that the side to move plays upwards: that side's men, then the three bits
of each man's kind. It knows no castling and no en passant, as the networks do not.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

NOT_A_FILE = tl.constexpr(0xFEFEFEFEFEFEFEFE)
NOT_H_FILE = tl.constexpr(0x7F7F7F7F7F7F7F7F)
THIRD_RANK = tl.constexpr(0xFF << 16)
NOT_LAST_RANK = tl.constexpr((1 << 56) - 1)
BLOCK = 128


@triton.jit
def all_but(bits: tl.tensor) -> tl.tensor:
    return bits ^ 0xFFFFFFFFFFFFFFFF  # Triton's interpreter, which the tests use, has no ~ for these


@triton.jit
def count(bits: tl.tensor) -> tl.tensor:
    bits -= bits >> 1 & 0x5555555555555555
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
    return (bits + (bits >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56


@triton.jit
def turned(bits: tl.tensor) -> tl.tensor:
    bits = bits >> 8 & 0x00FF00FF00FF00FF | (bits & 0x00FF00FF00FF00FF) << 8
    bits = bits >> 16 & 0x0000FFFF0000FFFF | (bits & 0x0000FFFF0000FFFF) << 16
    return bits >> 32 | bits << 32


@triton.jit
def shifted(bits: tl.tensor, files: tl.constexpr, ranks: tl.constexpr) -> tl.tensor:
    for _ in tl.static_range(files):
        bits = bits << 1 & NOT_A_FILE
    for _ in tl.static_range(-files):
        bits = bits >> 1 & NOT_H_FILE
    return bits << 8 * ranks if ranks >= 0 else bits >> -8 * ranks


@triton.jit
def ray(men: tl.tensor, empty: tl.tensor, files: tl.constexpr, ranks: tl.constexpr) -> tl.tensor:
    for _ in tl.static_range(6):
        men |= shifted(men, files, ranks) & empty
    return shifted(men, files, ranks)


@triton.jit
def attacks(
    men: tl.tensor, ones: tl.tensor, twos: tl.tensor, fours: tl.tensor, ahead: tl.constexpr
) -> tuple[tl.tensor, tl.tensor, tl.tensor, tl.tensor]:
    """What pawns attack; those and minor pieces; those and rooks; and all the men."""
    empty, pawns = all_but(ones | twos | fours), men & ones & all_but(twos | fours)
    knights, bishops = men & twos & all_but(ones | fours), men & ones & twos
    rooks, queens, king = men & fours & all_but(ones | twos), men & ones & fours, men & twos & fours
    by_pawns = shifted(pawns, 1, ahead) | shifted(pawns, -1, ahead)
    by_minors, by_rooks, by_all = by_pawns, by_pawns, by_pawns
    for files in tl.static_range(-2, 3):
        for ranks in tl.static_range(-2, 3):
            if files * files + ranks * ranks == 5:
                by_minors |= shifted(knights, files, ranks)
            if files * files + ranks * ranks == 2:
                by_minors |= ray(bishops, empty, files, ranks)
                by_all |= ray(queens, empty, files, ranks) | shifted(king, files, ranks)
            if files * files + ranks * ranks == 1:
                by_rooks |= ray(rooks, empty, files, ranks)
                by_all |= ray(queens, empty, files, ranks) | shifted(king, files, ranks)
    return by_pawns, by_minors, by_minors | by_rooks, by_minors | by_rooks | by_all


@triton.jit
def is_at_rest(moved: tl.tensor, ones: tl.tensor, twos: tl.tensor, fours: tl.tensor) -> tl.tensor:
    """No king is attacked, and none of the men that have `moved` is, unguarded or by a lesser one."""
    others, kings = (ones | twos | fours) & all_but(moved), twos & fours
    guarded = attacks(moved, ones, twos, fours, 1)[3]
    by_pawns, by_minors, by_rooks, by_all = attacks(others, ones, twos, fours, -1)
    won = (
        by_all & (all_but(guarded) | kings)
        | by_pawns & (twos | fours)
        | by_minors & fours
        | by_rooks & ones & fours
    )
    return (won & moved | guarded & kings & others) == 0


@triton.jit
def one_of(bits: tl.tensor, draw: tl.tensor) -> tl.tensor:
    """The bit that the low 16 bits of `draw` choose, or none of none."""
    wanted, place = (draw & 0xFFFF) * count(bits) >> 16, tl.zeros_like(bits)
    for halving in tl.static_range(6):
        further = place + (32 >> halving)
        place = tl.where(count(bits << 64 - further) <= wanted, further, place)
    return (bits >> place & 1) << place


@triton.jit
def random_move(
    own: tl.tensor, ones: tl.tensor, twos: tl.tensor, fours: tl.tensor, draw: tl.tensor
) -> tuple[tl.tensor, tl.tensor]:
    """A man, and a square that it can go to if it is not pinned. There may be none. No pawn promotes."""
    occupied, man = ones | twos | fours, one_of(own, draw)
    reach = attacks(man, ones, twos, fours, 1)[3] & all_but(own) & all_but(twos & fours)
    steps = man << 8 & all_but(occupied)
    pawn_reach = (reach & occupied | steps | (steps & THIRD_RANK) << 8 & all_but(occupied)) & NOT_LAST_RANK
    return man, one_of(tl.where(man & (twos | fours) == 0, pawn_reach, reach), draw >> 16)


@triton.jit
def after_move(bits: tl.tensor, man: tl.tensor, target: tl.tensor) -> tl.tensor:
    rest = bits & all_but(man | target)
    return tl.where(bits & man == 0, rest, rest | target)


@triton.jit
def unpacked(sample: tl.tensor) -> tuple[tl.tensor, tl.tensor, tl.tensor, tl.tensor]:
    """The bitboards of a sample, from White's side."""
    rest = tl.load(sample)
    white, ones, twos, fours = rest & 0, rest & 0, rest & 0, rest & 0
    for word in tl.static_range(1, 3):
        pieces = tl.load(sample + word)
        for _ in range(16):
            man = rest & all_but(rest - 1)
            white, ones = white | man * (pieces & 1), ones | man * (pieces >> 1 & 1)
            twos, fours = twos | man * (pieces >> 2 & 1), fours | man * (pieces >> 3 & 1)
            rest, pieces = rest ^ man, pieces >> 4
    return white, ones, twos, fours


@triton.jit
def handed_over(
    due: tl.tensor, own: tl.tensor, ones: tl.tensor, twos: tl.tensor, fours: tl.tensor
) -> tuple[tl.tensor, tl.tensor, tl.tensor, tl.tensor]:
    """The other side is to move, where that is `due`."""
    return (
        tl.where(due, turned((ones | twos | fours) ^ own), own),
        tl.where(due, turned(ones), ones),
        tl.where(due, turned(twos), twos),
        tl.where(due, turned(fours), fours),
    )


@triton.jit
def _vary(
    samples: tl.tensor,
    seeds: tl.tensor,
    boards: tl.tensor,
    turns: tl.tensor,
    tries: tl.constexpr,
    block: tl.constexpr,
) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    turn, seed = tl.load(samples + 4 * at + 3) >> 16 & 1, tl.load(seeds + at)
    own, ones, twos, fours = unpacked(samples + 4 * at)
    own, ones, twos, fours = handed_over(turn == 0, own, ones, twos, fours)
    plies = 1 + (seed & 1)
    for _ in range(tries):
        seed = seed * 6364136223846793005 + 1
        man, target = random_move(own, ones, twos, fours, seed >> 32)
        new_own, new_ones = after_move(own, man, target), after_move(ones, man, target)
        new_twos, new_fours = after_move(twos, man, target), after_move(fours, man, target)
        played = (plies != 0) & (target != 0) & is_at_rest(new_own, new_ones, new_twos, new_fours)
        own, ones = tl.where(played, new_own, own), tl.where(played, new_ones, ones)
        twos, fours = tl.where(played, new_twos, twos), tl.where(played, new_fours, fours)
        own, ones, twos, fours = handed_over(played, own, ones, twos, fours)
        plies, turn = plies - played.to(tl.uint64), turn ^ played.to(tl.uint64)
    tl.store(boards + 4 * at, own)
    tl.store(boards + 4 * at + 1, ones)
    tl.store(boards + 4 * at + 2, twos)
    tl.store(boards + 4 * at + 3, fours)
    tl.store(turns + at, turn.to(tl.int8))


def boards_of(samples: Tensor, tries: int = 0) -> tuple[Tensor, Tensor]:
    """The boards, and the side to move. Of `tries` random moves, the first one or two quiet ones are made."""
    boards, turns = torch.empty_like(samples), samples.new_empty(len(samples), dtype=torch.int8)
    seeds = torch.randint(2**62, [len(samples)], device=samples.device)
    _vary[(len(samples) // BLOCK,)](*map(unsigned, (samples, seeds, boards)), turns, tries, BLOCK)
    return boards, turns


def unsigned(words: Tensor) -> Tensor:
    return words.view(torch.uint64)


@triton.jit
def kinds_on(boards: tl.tensor, at: tl.tensor, squares: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """For a column of boards and rows of squares: the kind of man on each, and whether it is the mover's."""
    ranks, files = boards + 32 * at + (squares >> 3), squares & 7
    kinds = tl.load(ranks + 8) >> files & 1 | (tl.load(ranks + 16) >> files & 1) << 1
    return kinds | (tl.load(ranks + 24) >> files & 1) << 2, tl.load(ranks) >> files & 1


@triton.jit
def _describe(boards: tl.tensor, kings: tl.tensor, men: tl.tensor, block: tl.constexpr) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    own, ones = tl.load(boards + 4 * at), tl.load(boards + 4 * at + 1)
    twos, fours = tl.load(boards + 4 * at + 2), tl.load(boards + 4 * at + 3)
    tl.store(kings + 2 * at, count((twos & fours & own) - 1))
    tl.store(kings + 2 * at + 1, count((twos & fours & all_but(own)) - 1) ^ 56)
    tl.store(men + at, count(ones | twos | fours))


def kings_and_men(boards: Tensor) -> tuple[Tensor, Tensor]:
    """Two for each board, the square of each king as its own side sees it; and the number of men."""
    kings, men = (boards.new_empty(sides * len(boards), dtype=torch.int32) for sides in (2, 1))
    _describe[(len(boards) // BLOCK,)](unsigned(boards), kings, men, BLOCK)
    return kings, men

"""Finds the multipliers of engine/core/rules/magics.py: `python build/find_magics.py` prints that file."""

import random
from collections.abc import Iterator

DIRECTIONS = {
    "BISHOP": ((1, 1), (1, -1), (-1, 1), (-1, -1)),
    "ROOK": ((1, 0), (-1, 0), (0, 1), (0, -1)),
}
WORD = (1 << 64) - 1


def ray(square: int, step: tuple[int, int]) -> Iterator[int]:
    file, rank = square % 8 + step[0], square // 8 + step[1]
    while 0 <= file < 8 and 0 <= rank < 8:
        yield 1 << 8 * rank + file
        file, rank = file + step[0], rank + step[1]


def reach(rays: list[list[int]], occupied: int) -> int:
    attacks = 0
    for squares in rays:
        for bit in squares:
            attacks |= bit
            if bit & occupied:
                break
    return attacks


def find_magic(rays: list[list[int]], rng: random.Random) -> int:
    """A multiplier that never sends two occupancies with different attacks to one index."""
    mask = sum(sum(squares[:-1]) for squares in rays)
    shift = 64 - mask.bit_count()
    subsets = [0]
    while subset := (subsets[-1] - mask) & mask:
        subsets.append(subset)
    cases = [(occupied, reach(rays, occupied)) for occupied in subsets]
    rng.shuffle(cases)
    while True:
        magic = rng.getrandbits(64) & rng.getrandbits(64) & rng.getrandbits(64)
        if ((mask * magic & WORD) >> 56).bit_count() < 6:
            continue
        table: dict[int, int] = {}
        if all(
            table.setdefault((occupied * magic & WORD) >> shift, attacks) == attacks
            for occupied, attacks in cases
        ):
            return magic


def main() -> None:
    rng = random.Random(1)
    print('"""Multipliers for the sliders\' attack tables, by square. Written by build/find_magics.py."""')
    print("\n# fmt: off")
    for piece, steps in DIRECTIONS.items():
        magics = [find_magic([list(ray(square, step)) for step in steps], rng) for square in range(64)]
        print(f"{piece}_MULTIPLIERS = (")
        for start in range(0, 64, 4):
            print("   ", *(f"0x{magic:016X}," for magic in magics[start : start + 4]))
        print(")")


if __name__ == "__main__":
    main()

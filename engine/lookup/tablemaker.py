"""Makes the built-in endgame tables, in the format of core/endings/small.py.

`python -m coachwhip.engine.lookup.tablemaker` writes their file anew, and always the same.
"""

from collections.abc import Iterable
from itertools import accumulate, chain, combinations_with_replacement, permutations, product

from coachwhip.engine.core.endings.constants import DIGIT_BITS, PLAIN_SYMBOLS, SMALL_SLOTS, SYMBOLS
from coachwhip.engine.core.rules.constants import KING, KNIGHT, PAWN, WHITE
from coachwhip.engine.core.tabler import Analysis, Packer
from coachwhip.engine.lookup.small import BUILT_IN

CODES = range(2 * KING - 1, 2 * PAWN - 1, -1)
# The men but the kings, by falling piece code. A bare king wins nothing.
MATERIALS = [
    bytes(men)
    for count in (1, 2)
    for men in combinations_with_replacement(CODES, count)
    if any(code & 1 == WHITE for code in men)
]
BATCH_PERCENT = 50  # one pass joins the pairs that are at least this share as common as the commonest
LEAST_USES = 4  # a new symbol takes three digits, and saves one at each use
SAMPLE_STEP = 37  # the order of the men is chosen on every so many spans


def _in_two(place: int) -> tuple[int, int]:
    return place % SYMBOLS, place // SYMBOLS


def _advancement(code: int, square: int) -> int:
    return square if code & 1 == WHITE else 63 - square


class TableMaker:
    def __init__(self) -> None:
        self._analyses: dict[bytes, Analysis] = {}
        self._packer = Packer()

    def analyse(self, men: bytes) -> Analysis:
        if men not in self._analyses:
            pawns = [man for man, code in enumerate(men) if code >> 1 == PAWN]
            after = {(man, 0): men[:man] + men[man + 1 :] for man in range(len(men))}
            for man, kind in product(pawns, range(KNIGHT, KING)):
                after[man, kind] = men[:man] + bytes([2 * kind + men[man] % 2]) + men[man + 1 :]
            analysis = Analysis(men, {change: self.analyse(then) for change, then in after.items()})
            placings = [dict(zip(pawns, at, strict=True)) for at in permutations(range(8, 56), len(pawns))]
            for placing in sorted(placings, key=lambda at: -sum(_advancement(men[m], at[m]) for m in at)):
                analysis.solve(placing)
            self._analyses[men] = analysis
        return self._analyses[men]

    def _join_pairs(self) -> list[tuple[int, int, int]]:
        """Re-Pair, with many pairs to a pass so long as no two can overlap. Returns all the symbols."""
        symbols = [(0, 0, 0)] * PLAIN_SYMBOLS
        while len(symbols) < SYMBOLS - 1 and (common := self._packer.common_pairs(BATCH_PERCENT, LEAST_USES)):
            joined, lefts, rights = {}, set(), set()
            for _, left, right in sorted(common, reverse=True):
                if left not in rights and right not in lefts and len(symbols) < SYMBOLS - 1:
                    joined[left, right] = len(symbols)
                    symbols.append((left, right, symbols[left][2] + symbols[right][2] + 1))
                    lefts.add(left)
                    rights.add(right)
            self._packer.replace(joined)
        return symbols

    def _pack(self, men: bytes, order: int, step: int) -> list[int]:
        self._packer.line_up(men, self.analyse(men).values, order, step)
        symbols = self._join_pairs()
        spans = self._packer.spans()
        places = accumulate(map(len, spans[:-1]), initial=2 + 3 * len(symbols) + 2 * len(spans))
        return [order, len(symbols), *chain(*symbols, *map(_in_two, places), *spans)]

    def table(self, men: bytes) -> list[int]:
        """Its digits, in the order of the men that packs best."""
        orders = [sum(man << 2 * at for at, man in enumerate(by)) for by in permutations(range(len(men) + 2))]
        step = SAMPLE_STEP if len(men) > 1 else 1
        return self._pack(men, min(orders, key=lambda order: len(self._pack(men, order, step))), 1)


def file_of(tables: Iterable[tuple[bytes, list[int]]]) -> bytes:
    digits = [0] * (2 + 2 * SMALL_SLOTS)
    for men, table in tables:
        slot = 2 + 2 * (12 * men[0] + sum(men[1:]))
        digits[slot : slot + 2] = _in_two(len(digits))
        digits += table + [0] * (len(table) % 2)
    digits[:2] = _in_two(len(digits))
    pairs = zip(digits[::2], digits[1::2], strict=True)
    return b"".join((low | high << DIGIT_BITS).to_bytes(3, "little") for low, high in pairs)


if __name__ == "__main__":
    maker = TableMaker()
    BUILT_IN.write_bytes(file_of((men, maker.table(men)) for men in MATERIALS))

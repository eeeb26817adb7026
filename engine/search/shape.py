"""A network's shape, and where its weights lie: the one statement of that, for files, engine and trainers.

Each side has `width` sums over the men, with other weights for each zone that its king can be in. The sums
are clipped to 0..1. A shallow network squares them, and its output is a weighted sum of the squares. A deep
one multiplies the two halves instead, and adds to that output what two small layers make of the products.
It may also have threat inputs, which add to some sums of the first half.
"""

from typing import NamedTuple

from coachwhip.engine.core.nnue import shape as fixed

# The zone of each square on the left half, from the first rank up. Each map divides the one before further.
ZONE_MAPS = {
    1: "0000 0000 0000 0000 0000 0000 0000 0000",
    8: "0123 4455 6666 6666 7777 7777 7777 7777",
    16: "0123 4567 8899 aabb ccdd ccdd eeff eeff",
}


class Part(NamedTuple):
    """`groups` blocks of `size` weights: one for each zone, square or bucket, or a single one."""

    start: int
    groups: int
    size: int
    one: int  # the 16-bit value that stands for 1
    most: int  # in size, so that no sum overflows

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.groups * self.size)


class Shape(NamedTuple):
    width: int
    zones: int = 8
    deep: bool = False
    byte_rows: bool = False  # the sums' weights keep to a byte each, in a file and in memory
    threats: int = 0  # how many of the first sums the threat inputs feed

    def __str__(self) -> str:
        """Names the shape in a file, so a change of inputs or layers must change this."""
        later = f"paired > {fixed.FIRST_UNITS} > {fixed.SECOND_UNITS}" if self.deep else "squared"
        inputs = f"{self.zones}x{fixed.INPUTS}{' bytes' * self.byte_rows}"
        tense = f" ({self.threats} with threats)" * bool(self.threats)
        return f"{inputs} > {self.width}{tense} {later} > {fixed.OUTPUT_BUCKETS}x1"

    @property
    def pairs(self) -> int:
        """The products that one side's sums make."""
        return self.width // 2 if self.deep else self.width

    def zone_of(self, king: int) -> int:
        return int(ZONE_MAPS[self.zones][5 * (king // 8) + king % 8], 16)

    @property
    def parts(self) -> dict[str, Part]:
        """In order. A row of `hidden` or `threats` is one input's.

        Any other has all that feeds one unit, the mover's side first.
        """
        buckets, first, second = (
            fixed.OUTPUT_BUCKETS,
            fixed.FIRST_UNITS * self.deep,
            fixed.SECOND_UNITS * self.deep,
        )
        both = fixed.HIDDEN_ONE * fixed.OUTPUT_ONE
        sizes = {
            "hidden": (
                self.zones,
                fixed.INPUTS * self.width,
                fixed.HIDDEN_ONE,
                127 if self.byte_rows else 500,
            ),
            "threats": (64, 2 * fixed.THREAT_PLANES * self.threats, fixed.HIDDEN_ONE, 127),
            "biases": (1, self.width, fixed.HIDDEN_ONE, 500),
            "output": (buckets, 2 * self.pairs, fixed.OUTPUT_ONE, 127),
            "first": (buckets, first * self.width, fixed.LAYER_ONE, 1024),
            "second": (buckets, second * 2 * first, fixed.LAYER_ONE, 4096),
            "last": (buckets, second, fixed.LAYER_ONE, 4096),
            "first_biases": (buckets, first, fixed.UNIT_ONE, 16384),
            "second_biases": (buckets, second, fixed.UNIT_ONE, 16384),
            "output_biases": (buckets, 1, both, both - fixed.HIDDEN_ONE),
        }
        parts, start = {}, 0
        for name, numbers in sizes.items():
            parts[name] = Part(start, *numbers)
            start = parts[name].span.stop
        return parts

    @property
    def size(self) -> int:
        return sum(part.groups * part.size for part in self.parts.values())

    @property
    def byte_count(self) -> int:
        """How many of the weights, from the first on, take one byte. The others take two."""
        return self.parts["biases"].start * self.byte_rows

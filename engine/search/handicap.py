"""Playing at a chosen rating. A weakened engine looks at less, overlooks moves and misjudges positions."""

from bisect import bisect_right
from typing import NamedTuple


class Handicap(NamedTuple):
    nodes: int
    oversight: int  # see core/search/handicap.py
    misjudgement: int


# Measured in matches: docs/strength.md has the method. Between two rows each number is interpolated.
LEVELS = {
    900: Handicap(60, 110, 500),
    1500: Handicap(200, 40, 300),
    1850: Handicap(800, 18, 170),
    2100: Handicap(3600, 4, 60),
    2500: Handicap(27000, 0, 0),
}
MIN_ELO, MAX_ELO = min(LEVELS), max(LEVELS)


def handicap(elo: int) -> Handicap:
    if not MIN_ELO <= elo <= MAX_ELO:
        raise ValueError(f"the rating must be from {MIN_ELO} to {MAX_ELO}, not {elo}")
    ratings = sorted(LEVELS)
    above = min(bisect_right(ratings, elo), len(ratings) - 1)
    weak, strong = LEVELS[ratings[above - 1]], LEVELS[ratings[above]]
    share = (elo - ratings[above - 1]) / (ratings[above] - ratings[above - 1])
    return Handicap(
        round(weak.nodes * (strong.nodes / weak.nodes) ** share),
        round(weak.oversight + share * (strong.oversight - weak.oversight)),
        round(weak.misjudgement + share * (strong.misjudgement - weak.misjudgement)),
    )

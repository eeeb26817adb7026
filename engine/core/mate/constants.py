"""The numbers of the mate prover."""

# core: declarations

from ..rules.constants import MAX_PLY

LONGEST_PROOF = MAX_PLY // 2  # in moves
VERDICT_SLOTS = 1 << 21  # of 8 bytes

# Both sides first try the moves that leave the other the fewest. These count against that number.
ATTACK_KILLER_MOVES = 30
ATTACK_FLIGHT_MOVES = 2  # for each square that the king is left
DEFENCE_KILLER_MOVES = 8
DEFENCE_FLIGHT_MOVES = 3

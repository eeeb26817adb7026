"""The types and numbers of the mate prover."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Struct
from ..rules.constants import FIFTY_MOVES, MAX_MOVES, MAX_PLY
from ..rules.types import Board, Count, Key, MoveBuffer, MoveCode
from ..search.types import WorkerRef

LONGEST_PROOF = MAX_PLY // 2  # in moves
VERDICT_SLOTS = 1 << 21  # of 8 bytes

# Both sides first try the moves that leave the other the fewest. These count against that number.
ATTACK_KILLER_MOVES = 30
ATTACK_FLIGHT_MOVES = 2  # for each square that the king is left
DEFENCE_KILLER_MOVES = 8
DEFENCE_FLIGHT_MOVES = 3


class Verdict(Struct):
    """What is known of a position with the attacker to move."""

    key: cython.uint  # the high half; the low one chose the slot
    key_rest: cython.ushort
    proven: cython.uchar  # it is mate in this many moves and no fewer, or 0
    refuted: cython.uchar  # there is none in this many


VerdictRef = cython.pointer[Verdict]


class Step(Struct):
    """One ply of the line being tried."""

    board: Board
    moves: MoveBuffer
    promise: Annotated[list[cython.int], MAX_MOVES]
    killer: MoveCode  # the last move that worked at this ply


StepRef = cython.pointer[Step]


class Proof(Struct):
    verdicts: Annotated[list[Verdict], VERDICT_SLOTS]
    steps: Annotated[list[Step], 2 * LONGEST_PROOF + 1]
    parries: Annotated[list[cython.ushort], 4096]  # by the attacker's move, the last answer that held
    drawn_keys: Annotated[list[Key], FIFTY_MOVES]  # of the positions that the game has had twice
    drawn_count: cython.int
    worker: WorkerRef  # whose nodes are counted, and whose limits hold
    pause_at: Count
    halted: cython.bint


ProofRef = cython.pointer[Proof]

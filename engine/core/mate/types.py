"""The types of the mate prover."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Struct
from ..rules.constants import FIFTY_MOVES, MAX_MOVES
from ..rules.types import Board, Count, Key, MoveBuffer, MoveCode
from ..search.types import WorkerRef
from .constants import LONGEST_PROOF, VERDICT_SLOTS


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

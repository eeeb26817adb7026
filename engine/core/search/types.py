"""The types of the search."""

# core: declarations

from typing import Annotated

import cython

from ..endings.syzygytypes import Bytes, EndingsRef
from ..hints import Span, Struct
from ..nnue.types import Evaluator
from ..rules.constants import FIFTY_MOVES, KIND_SLOTS, MAX_MOVES, MAX_PLY, PIECE_SLOTS
from ..rules.types import (
    Bitboard,
    BitboardByKind,
    Board,
    BoardRef,
    Count,
    Depth,
    Key,
    MoveBuffer,
    MoveCode,
    Score,
)
from .tunables import CORRECTION_SLOTS

BUCKET_ENTRIES = 3
PIECE_SQUARES = PIECE_SLOTS * 64
REMEMBERED_MOVES = 32
# Corrections go by the board's three group keys, and by these.
LAST_MOVES_GROUP = 3
LAST_MOVE_GROUP = 4
ATTACKED_MEN_GROUP = 5
CORRECTION_GROUPS = 6
RECALLED_PROBES = 16384
TOP_RANK = 0x7FFFFFFF  # above any entry of a picker
FRAMES_BELOW_ROOT = 4  # so that looking back a few plies needs no test

# The stages of the move picker, in order.
TABLE_MOVE = 0
LIST_NOISY = 1
GOOD_NOISY = 2
LIST_QUIET = 3
QUIET = 4
BAD_NOISY = 5

Values = Span[cython.short]
Ranks = Span[cython.int]
Bitboards = Span[Bitboard]
Reductions = Annotated[list[list[list[cython.short]]], 2, 64, 64]  # noisy or not, depth, move number


class Entry(Struct):
    key: cython.ushort
    move: cython.ushort
    score: cython.short
    static: cython.short
    depth: cython.uchar  # plus one, so that 0 marks an empty entry
    flags: cython.uchar  # the bound in two bits, "was on the PV" in one, and the age in five


class Bucket(Struct):
    entries: Annotated[list[Entry], BUCKET_ENTRIES]
    padding: cython.ushort


Buckets = Span[Bucket]
EntryRef = cython.pointer[Entry]


class Table(Struct):
    buckets: Buckets
    bucket_count: Count
    age: cython.int


TableRef = cython.pointer[Table]


class TableEntry(Struct):
    """What the table knows of a position. Without an entry: no move, no scores and no bound."""

    slot: EntryRef  # where to store it
    move: MoveCode
    score: Score
    static: Score
    depth: Depth
    bound: cython.int
    was_pv: cython.bint


class Prospects(Struct):
    """For each kind of the side to move, the squares that speak for or against a quiet move."""

    hanging: Bitboard  # men that are attacked and not guarded
    fleeing: Bitboard  # pieces that are attacked by a man worth less
    fresh: Bitboard  # attacked by the man that has just moved
    crossfire: Bitboard  # attacked twice
    by_lesser: BitboardByKind  # attacked by a man worth less; for a pawn, where it would hang
    unsafe: BitboardByKind  # where a piece would probably be lost
    checks: BitboardByKind
    harries: BitboardByKind  # from where it attacks a man worth more
    raids: BitboardByKind  # from where it attacks an unguarded one
    guards: BitboardByKind  # from where it guards a hanging man of its own
    supports: BitboardByKind  # the same for an attacked man with a single guard


ProspectsRef = cython.pointer[Prospects]


class Picker(Struct):
    stage: cython.int
    table_move: MoveCode
    killer: MoveCode
    skip_quiets: cython.bint
    next: cython.int
    end: cython.int
    coming: cython.uint  # the entry of `ranked` for the next quiet move
    bad_count: cython.int  # losing captures wait at the front of `ranked`
    ranked: Annotated[list[cython.int], MAX_MOVES]  # a rank of 16 bits << 16 | move


PickerRef = cython.pointer[Picker]


class Frame(Struct):
    """One ply of the line being searched."""

    board: Board
    ply: cython.int
    reversible: cython.int  # plies back to the last capture, pawn move or null move
    static: Score  # the corrected evaluation, or NO_SCORE in check
    move: MoveCode  # being searched from here
    move_number: cython.int  # of that move, in the order of trying
    slot: cython.int  # its piece and target, or 0 for a pass
    continuation: Values  # the continuation history of that move
    reduction: Depth  # of that move, while it is searched reduced
    killer: MoveCode
    cutoffs: cython.int
    pv_length: cython.int
    pv: Annotated[list[cython.ushort], MAX_PLY + 1]
    pickers: Annotated[list[Picker], 2]  # the second serves the search for a singular move


FrameRef = cython.pointer[Frame]


class Histories(Struct):
    # By colour, which of the move's ends are attacked, and those ends.
    quiet: Annotated[list[list[list[list[cython.short]]]], 2, 4, 64, 64]
    noisy: Annotated[list[list[list[cython.short]]], 2, PIECE_SQUARES, KIND_SLOTS]  # guarded or not
    reply: Annotated[list[cython.ushort], PIECE_SQUARES]  # the last quiet move to refute this one
    continuation: Annotated[list[list[cython.short]], PIECE_SQUARES, PIECE_SQUARES]
    correction: Annotated[list[list[list[cython.short]]], CORRECTION_GROUPS, 2, CORRECTION_SLOTS]


class Evaluated(Struct):
    board: Board
    score: Score


EvaluatedSpan = Span[Evaluated]


class Probe(Struct):
    key: Key
    distance: cython.int


class Worker(Struct):
    """All that one thread of the search owns. Threads share only the table and the stop flag."""

    histories: Histories  # these two come first, which aligns them
    evaluator: Evaluator
    frames: Annotated[list[Frame], FRAMES_BELOW_ROOT + MAX_PLY + 3]
    keys: Annotated[list[Key], FIFTY_MOVES + MAX_PLY + 1]  # the root's is at FIFTY_MOVES
    table: TableRef
    endings: EndingsRef  # NULL without tablebases
    small_tables: Bytes  # NULL to play without the known endings
    probes: Annotated[list[Probe], RECALLED_PROBES]

    stop: cython.p_void
    stopped: cython.bint
    deadline: cython.double
    next_signal_poll: cython.double  # never, but on the main thread
    nodes: Count
    node_limit: Count
    next_poll: Count
    tablebase_hits: Count

    root_moves: MoveBuffer  # those to search, the expected best first
    root_move_count: cython.int
    root_nodes: Annotated[list[Count], 4096]  # spent below each root move
    root_score: Score  # of the last root move that raised alpha
    root_depth: Depth
    selective_depth: Depth
    no_guess_before: cython.int  # a ply: set while a null move is verified, or a mate is sought

    oversight: cython.int  # see handicap.py
    misjudgement: Score
    human_seed: Key

    witnessed: EvaluatedSpan  # for training: filled from the end with what the network is asked
    witness_room: cython.int


WorkerRef = cython.pointer[Worker]


class Node(Struct):
    """One call of the search, as its steps hand it on."""

    worker: WorkerRef
    frame: FrameRef
    board: BoardRef
    depth: Depth
    alpha: Score
    beta: Score
    is_pv: cython.bint
    cut_node: cython.bint
    excluded: MoveCode
    tt: TableEntry
    raw_static: Score
    estimate: Score  # the static score, improved by the table's
    complexity: Score  # how far the static score had to be corrected
    improving: cython.bint
    best: Score
    floor: Score  # a tablebase win holds the score up, and a loss holds it down
    ceiling: Score
    best_move: MoveCode
    moves_seen: cython.int
    failed_count: cython.int
    failed: Annotated[list[cython.ushort], REMEMBERED_MOVES]


NodeRef = cython.pointer[Node]

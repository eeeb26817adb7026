"""One thread's search as Python drives it: a position, limits, then a call for each depth and window."""

import cython

if not cython.compiled:
    from ..endings.small import SmallTables
    from ..endings.syzygy import ResultTables
    from ..intrinsics import map_pages, monotonic_seconds, unmap_pages
    from ..nnue.accumulator import enter_ply, start_evaluator
    from ..nnue.network import Network
    from ..rules.baseposition import BasePosition
    from ..rules.constants import FIFTY_MOVES, INFINITE_SCORE, MAX_MOVES, MAX_PLY, NO_MOVE, NO_SCORE
    from ..rules.moveobject import Move, inner_code, known_move, outer_code
    from ..rules.types import Count, Depth, Key, MoveCode, Score
    from .evaluation import evaluate
    from .line import play, poll_limits
    from .search import search
    from .table import HashTable
    from .tunables import NODES_BETWEEN_POLLS
    from .types import FRAMES_BELOW_ROOT, FrameRef, Worker, WorkerRef


def clock() -> float:
    """Seconds on the clock that a search's deadline is read against."""
    return monotonic_seconds()


@cython.cfunc
@cython.exceptval(check=True)
def raise_if_interrupted() -> cython.void:
    """Does nothing, but after this call Cython looks for an exception that `handler_raised` has left."""


@cython.final
@cython.cclass
class Searcher:
    """Its histories last from one search to the next. Only one thread at a time may search with it."""

    worker: WorkerRef
    root: FrameRef
    is_960: cython.bint
    table: HashTable  # these are held so that the worker's pointers stay good
    stop: bytearray
    network: Network
    tablebases: ResultTables | None
    small_tables: SmallTables | None

    def __cinit__(self, network: Network) -> None:
        self.worker = cython.cast(WorkerRef, map_pages(cython.sizeof(Worker)))
        if self.worker is cython.NULL:
            raise MemoryError
        self.root = cython.address(self.worker.frames[FRAMES_BELOW_ROOT])
        ply: cython.int
        for ply in range(-FRAMES_BELOW_ROOT, MAX_PLY + 1):
            self.root[ply].ply, self.root[ply].static = ply, NO_SCORE
            self.root[ply].continuation = self.worker.histories.continuation[0]

        self.network = network
        start_evaluator(cython.address(self.worker.evaluator), network.weights)

    def __init__(self, network: Network) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.worker, cython.sizeof(Worker))

    def set_position(self, position: BasePosition) -> None:
        root, worker = self.root, self.worker
        root.board, self.is_960 = position.current()[0], position.is_960
        root.reversible = min(root.board.halfmove_clock, position.top, FIFTY_MOVES)
        for back in range(root.reversible + 1):
            worker.keys[FIFTY_MOVES - back] = position.plies[position.top - back].board.key
        worker.root_move_count = 0
        enter_ply(cython.address(worker.evaluator), 0, cython.address(root.board), NO_MOVE)

    def begin(self, table: HashTable, stop: bytearray, node_limit: Count, deadline: float) -> None:
        """Starts the counts anew. The search ends when `stop[0]` is set, or at either limit."""
        worker = self.worker
        self.table, self.stop = table, stop
        worker.table, worker.stop = cython.address(table.table), cython.cast(cython.p_uchar, stop)
        worker.nodes = worker.tablebase_hits = 0
        worker.next_poll = NODES_BETWEEN_POLLS  # whatever the limits, that much is granted to depth 1
        worker.node_limit, worker.deadline, worker.stopped = node_limit, deadline, False
        worker.no_guess_before, worker.next_signal_poll = 0, float("inf")
        for slot in range(4096):
            worker.root_nodes[slot] = 0

    def seek_mate(self) -> None:
        """After `begin`: does without the guesses that hide a sacrifice or a zugzwang."""
        self.worker.no_guess_before = MAX_PLY

    def hear_signals(self) -> None:
        """After `begin`, on the main thread: `search` raises what a signal's handler raises."""
        self.worker.next_signal_poll = 0

    def consult(self, tablebases: ResultTables | None) -> None:
        self.tablebases = tablebases
        self.worker.endings = cython.NULL if tablebases is None else tablebases.endings

    def know_endings(self, tables: SmallTables | None) -> None:
        self.small_tables = tables
        self.worker.small_tables = cython.NULL if tables is None else tables.data

    def set_deadline(self, deadline: float) -> None:
        """May be called from another thread."""
        self.worker.deadline = deadline

    def weaken(self, oversight: cython.int, misjudgement: Score, seed: Key) -> None:
        self.worker.oversight, self.worker.misjudgement, self.worker.human_seed = (
            oversight,
            misjudgement,
            seed,
        )

    def set_root_moves(self, moves: list[Move]) -> None:
        """The moves to choose from, the expected best first."""
        count: cython.int = 0
        move: Move
        for move in moves[:MAX_MOVES]:
            code: MoveCode = inner_code(cython.address(self.root.board), move.code, self.is_960)
            self.worker.root_moves[count] = code
            count += code != NO_MOVE
        self.worker.root_move_count = count

    def search(self, depth: Depth, alpha: Score, beta: Score) -> int:
        if (
            self.table is None
            or not self.worker.root_move_count
            or not -INFINITE_SCORE <= alpha < beta - 1 < INFINITE_SCORE
        ):
            raise ValueError("a search needs a table, root moves and an open window")
        self.worker.root_depth, self.worker.selective_depth = depth, 0
        with cython.nogil:
            if depth > 1:
                poll_limits(self.worker)
            score = search(self.worker, self.root, max(depth, 1), alpha, beta, False, NO_MOVE)
        raise_if_interrupted()
        return score

    def principal_variation(self) -> list[Move]:
        """The line of the last root move that raised alpha, even if the search was stopped after it."""
        return [
            known_move(outer_code(self.root.pv[index], self.is_960)) for index in range(self.root.pv_length)
        ]

    def effort(self, move: Move) -> int:
        """The nodes spent below a root move."""
        return self.worker.root_nodes[
            inner_code(cython.address(self.root.board), move.code, self.is_960) & 4095
        ]

    def static_score(self, position: BasePosition) -> int:
        self.set_position(position)
        return evaluate(self.worker, self.root)

    def score_after(self, line: list[Move]) -> int:
        """The evaluation at the end of a line from the root, brought up to date as the search does it."""
        frame = self.root
        move: Move
        for move in line[:MAX_PLY]:
            code = inner_code(cython.address(frame.board), move.code, self.is_960)
            if self.table is None or (code == NO_MOVE and frame.board.checkers):
                raise ValueError("the line needs a table and legal moves")
            frame = play(self.worker, frame, code)
        return evaluate(self.worker, frame)

    @property
    def stopped(self) -> bool:
        return self.worker.stopped != 0

    @property
    def root_score(self) -> int:
        """The score that goes with `principal_variation`."""
        return self.worker.root_score

    @property
    def nodes(self) -> int:
        return self.worker.nodes

    @property
    def tablebase_hits(self) -> int:
        return self.worker.tablebase_hits

    @property
    def selective_depth(self) -> int:
        return self.worker.selective_depth

"""Very fast games of the engine against itself. What each search evaluates gives a family of samples."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..nnue.accumulator import enter_ply
    from ..rules.baseposition import BasePosition
    from ..rules.board import occupancy
    from ..rules.constants import ALL_MOVES, FIFTY_MOVES, INFINITE_SCORE, NO_MOVE
    from ..rules.makemove import make_move
    from ..rules.movegen import generate
    from ..rules.types import Board, BoardRef, Depth, Key, Score
    from ..search.search import search
    from ..search.searcher import Searcher
    from ..search.types import Evaluated, EvaluatedSpan, FrameRef, WorkerRef
    from ..splitmix import scramble
    from .constants import (
        CARELESS_LEAD,
        DECIDED_SCORE,
        FEWEST_MEN,
        GAME_NOISE,
        GAME_PLIES,
        IDLE_PLIES,
        LOPSIDED_ODDS,
        LOPSIDED_SCORE,
        MAX_FAMILY,
        WITNESSED,
    )
    from .packing import is_worth_learning, pack_sample
    from .types import Sample, Samples


@cython.cfunc
@cython.nogil
def think_briefly(worker: WorkerRef, root: FrameRef, depth: Depth) -> Score:
    """Depth 1 finds the move to try first. The game's earlier positions are not known to the search."""
    root.reversible, worker.keys[FIFTY_MOVES] = 0, root.board.key
    enter_ply(cython.address(worker.evaluator), 0, cython.address(root.board), NO_MOVE)
    worker.witness_room, worker.root_depth = WITNESSED, depth
    score = search(worker, root, 1, -INFINITE_SCORE, INFINITE_SCORE, False, NO_MOVE)
    if depth == 1 or worker.stopped:
        return score
    worker.root_moves[worker.root_move_count], worker.root_moves[0] = worker.root_moves[0], root.pv[0]
    worker.root_move_count += 1
    return search(worker, root, depth, -INFINITE_SCORE, INFINITE_SCORE, False, NO_MOVE)


@cython.cfunc
@cython.nogil
def pick_family(worker: WorkerRef, family: Samples, size: cython.int) -> cython.int:
    """Up to `size` quiet positions, evenly spread over those that were evaluated. Returns how many.

    More than the fit takes as one family make several, each from its own part of the search.
    """
    total: cython.int = WITNESSED - worker.witness_room
    count: cython.int = 0
    for index in range(total):
        seen: cython.pointer[Evaluated] = cython.address(worker.witnessed[WITNESSED - 1 - index])
        board: BoardRef = cython.address(seen.board)
        is_due: cython.bint = count * total < (index + 1) * size and count < size
        if (
            is_due
            and (abs(seen.score) < LOPSIDED_SCORE or board.key % LOPSIDED_ODDS == 0)
            and is_worth_learning(board)
        ):
            pack_sample(cython.address(family[count]), board, seen.score, count % MAX_FAMILY == 0)
            count += 1
    return count


@cython.cfunc
@cython.nogil
def play_for_samples(
    worker: WorkerRef, root: FrameRef, depth: Depth, samples: Samples, size: cython.int
) -> cython.int:
    board: BoardRef = cython.address(root.board)
    before = cython.declare(Board)
    count: cython.int = 0
    score: Score = 0
    for _ in range(GAME_PLIES):
        worker.root_move_count = generate(board, ALL_MOVES, worker.root_moves)
        if (
            not worker.root_move_count
            or board.halfmove_clock > IDLE_PLIES
            or popcount(occupancy(board)) < FEWEST_MEN
        ):
            break
        worker.misjudgement = GAME_NOISE + max(-score - CARELESS_LEAD, 0)
        score = think_briefly(worker, root, depth)
        if worker.stopped:
            break
        count += pick_family(worker, cython.address(samples[count]), size)
        gives_up: cython.bint = scramble(board.key ^ worker.human_seed) % LOPSIDED_ODDS == 0
        if abs(score) > (LOPSIDED_SCORE if gives_up else DECIDED_SCORE):
            break
        before = root.board
        make_move(board, cython.address(before), root.pv[0])
    return count


def samples_of_game(
    searcher: Searcher, start: BasePosition, depth: Depth, family_size: cython.int, seed: Key
) -> bytes:
    """The searcher must have begun. The samples have its own scores, in its own units."""
    if searcher.table is None or depth < 1 or not 0 < family_size <= WITNESSED:
        raise ValueError("a game needs a table, a depth and a family's size")
    witnessed = bytearray(WITNESSED * cython.sizeof(Evaluated))
    packed = bytearray(GAME_PLIES * family_size * cython.sizeof(Sample))
    samples = cython.cast(Samples, cython.cast(cython.p_uchar, packed))
    searcher.set_position(start)
    worker, root = searcher.worker, searcher.root
    worker.witnessed = cython.cast(EvaluatedSpan, cython.cast(cython.p_uchar, witnessed))
    worker.human_seed = seed
    with cython.nogil:
        count = play_for_samples(worker, root, depth, samples, family_size)
    worker.witness_room = worker.misjudgement = 0
    return bytes(packed[: count * cython.sizeof(Sample)])

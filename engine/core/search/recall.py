"""The built-in tables as the search asks them. A probe is dear, and endings are full of transpositions."""

import cython

if not cython.compiled:
    from ..endings.knowledge import is_fortress
    from ..endings.small import is_small, small_distance
    from ..rules.types import BoardRef
    from .types import RECALLED_PROBES, Probe, WorkerRef


@cython.cfunc
@cython.nogil
def recalled_distance(worker: WorkerRef, board: BoardRef) -> cython.int:
    """`small_distance`, from the worker's last probes if it is among them."""
    probe: cython.pointer[Probe] = cython.address(worker.probes[board.key & (RECALLED_PROBES - 1)])
    if probe.key != board.key:
        probe.key, probe.distance = board.key, small_distance(worker.small_tables, board)
    return probe.distance


@cython.cfunc
@cython.nogil
@cython.inline
def is_known_draw(worker: WorkerRef, board: BoardRef) -> cython.bint:
    if worker.small_tables is cython.NULL:
        return False
    return not recalled_distance(worker, board) if is_small(board) else is_fortress(board)

"""Parts of the search one at a time, so that tests can ask them directly."""

import cython

if not cython.compiled:
    from ..rules.baseposition import BasePosition
    from ..rules.constants import NO_MOVE
    from ..rules.exchange import see_at_least
    from ..rules.moveobject import Move, inner_code, known_move, outer_code
    from ..rules.types import Depth, MoveCode, Score
    from .picker import next_move, start_picking
    from .searcher import Searcher
    from .table import HashTable, probe_table, shift_win, store
    from .types import PickerRef, TableEntry


def exchange_gains(position: BasePosition, move: Move, threshold: Score) -> bool:
    code = inner_code(position.current(), move.code, position.is_960)
    return code != NO_MOVE and see_at_least(position.current(), code, threshold) != 0


def picked_moves(
    searcher: Searcher, position: BasePosition, table_move: Move, killer: Move, skip_quiets: bool
) -> list[Move]:
    """The killer may be illegal, as in a search. Neither it nor the table's move may castle."""
    if searcher.table is None:
        searcher.begin(HashTable(1), bytearray(1), 0, 0.0)
    searcher.set_position(position)
    picker: PickerRef = cython.address(searcher.root.pickers[0])
    start_picking(picker, inner_code(position.current(), table_move.code, False), killer.code, skip_quiets)
    moves: list[Move] = []
    while True:
        code: MoveCode = next_move(picker, searcher.worker, searcher.root)
        if code == NO_MOVE:
            return moves
        moves.append(known_move(outer_code(code, position.is_960)))


def table_store(
    table: HashTable,
    position: BasePosition,
    ply: cython.int,
    move: Move,
    score: Score,
    depth: Depth,
    bound: cython.int,
) -> None:
    """The move is stored unchecked, as if it came from another position with the same key."""
    found = cython.declare(TableEntry)
    probe_table(cython.address(table.table), position.current(), ply, cython.address(found))
    key = position.current().key
    store(
        cython.address(table.table),
        cython.address(found),
        key,
        move.code,
        shift_win(score, ply),
        0,
        depth,
        bound,
    )


def table_probe(
    table: HashTable, position: BasePosition, ply: cython.int
) -> tuple[Move, int, int, int] | None:
    """The move, score, depth and bound."""
    found = cython.declare(TableEntry)
    probe_table(cython.address(table.table), position.current(), ply, cython.address(found))
    return (known_move(found.move), found.score, found.depth, found.bound) if found.depth >= 0 else None

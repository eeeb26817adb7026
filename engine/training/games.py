"""Positions to learn from, out of very fast and varied games of the engine against itself."""

import random
from collections.abc import Iterator, Sequence

from coachwhip.engine.core.chess import HashTable, Searcher
from coachwhip.engine.core.rules.constants import INFINITE_SCORE
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.network import built_in_network
from coachwhip.engine.search.thinking import NO_NODE_LIMIT
from coachwhip.engine.training import starts

MISJUDGEMENT = 30  # noise on the evaluation, so that no two games go alike
MAX_PLIES = 260
MAX_IDLE_PLIES = 24  # without a capture or pawn move, after which a game shows nothing new
LOPSIDED = 450  # games go on past this score, but few of their positions are kept
DECIDED = 1300
KEPT_SHARE = 0.5
KEPT_LOPSIDED_SHARE = 0.15


def _play(position: Position, searcher: Searcher, depth: int, rng: random.Random) -> Iterator[str]:
    for _ in range(MAX_PLIES):
        moves = list(position.legal_moves)
        idle = position.halfmove_clock > MAX_IDLE_PLIES or position.is_repetition(3)
        if not moves or idle or position.is_insufficient_material():
            return
        searcher.set_position(position)
        searcher.set_root_moves(moves)
        searcher.search(1, -INFINITE_SCORE, INFINITE_SCORE)
        searcher.set_root_moves(searcher.principal_variation()[:1] + moves)
        score = abs(searcher.search(depth, -INFINITE_SCORE, INFINITE_SCORE))
        if searcher.stopped or score > DECIDED:
            return
        if rng.random() < (KEPT_SHARE if score < LOPSIDED else KEPT_LOPSIDED_SHARE):
            # No counters: a teacher would fade its score for the fifty-move rule.
            yield position.fen().rsplit(" ", 2)[0]
        position.push(searcher.principal_variation()[0])


def generate_positions(seed: str, count: int, depth: int, openings: Sequence[str], stop: Stop) -> list[str]:
    """`count` different positions as EPD, the same ones for the same arguments."""
    rng, searcher, table = random.Random(seed), Searcher(built_in_network()), HashTable(1)
    found: dict[str, None] = {}
    game: list[str] = []
    while len(found) < count and not stop.is_set():
        table.grow_older()
        searcher.begin(table, stop.flag, NO_NODE_LIMIT, float("inf"))
        searcher.weaken(0, MISJUDGEMENT, rng.getrandbits(64))
        start = None
        if game and rng.random() < starts.ENDGAME_SHARE:
            last = Position(rng.choice(game))
            start = starts.traded_down(rng, last._pieces, last.turn)
        game = list(_play(start or starts.opening(rng, openings), searcher, depth, rng))
        found.update(dict.fromkeys(game))
    return list(found)[:count]

"""Positions to learn from, out of very fast and varied games of the engine against itself."""

import random
from collections.abc import Iterator, Sequence

from coachwhip.engine.core.chess import HashTable, Searcher
from coachwhip.engine.core.rules.constants import INFINITE_SCORE
from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.chess960 import starting_fen
from coachwhip.engine.rules.fen import read_fen, write_board
from coachwhip.engine.rules.pieces import CODES_BY_SYMBOL
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.network import built_in_network
from coachwhip.engine.search.thinking import NO_NODE_LIMIT

BOOK_SHARE = 0.5  # of the games, if there are openings to start from
SHUFFLED_SHARE = 0.08
ENDGAME_SHARE = 0.45  # fast games are decided early, so these start from the last one with men traded off
ENDGAME_MEN = (7, 20)
TRADES = ("Qq",) * 3 + ("Rr",) * 3 + ("Bb", "Nn", "Bn", "Nb") * 2 + ("Pp",) * 6
MAX_TRADE_TRIES = 60
MISJUDGEMENT = 30  # noise on the evaluation, so that no two games go alike
MAX_PLIES = 260
MAX_IDLE_PLIES = 24  # without a capture or pawn move, after which a game shows nothing new
LOPSIDED = 450  # games go on past this score, but few of their positions are kept
DECIDED = 1300
KEPT_SHARE = 0.5
KEPT_LOPSIDED_SHARE = 0.15


def _opening(rng: random.Random, openings: Sequence[str]) -> Position:
    draw = rng.random()
    if openings and draw < BOOK_SHARE:
        position, random_plies = Position(rng.choice(openings)), rng.randint(0, 2)
    elif draw > 1 - SHUFFLED_SHARE:
        position, random_plies = Position(starting_fen(rng.randrange(960))), rng.randint(0, 4)
    else:
        position, random_plies = Position(), rng.randint(2, 9)
    for _ in range(random_plies):
        if moves := position.legal_moves:
            position.push(rng.choice(moves))
    return position


def _endgame(rng: random.Random, fen: str) -> Position | None:
    """The position after even trades at random, unless those leave a king to be taken."""
    setup, men = read_fen(fen, False), rng.randint(*ENDGAME_MEN)
    pieces = bytearray(setup.pieces)
    for trade in rng.choices(TRADES, k=MAX_TRADE_TRIES):
        codes = [CODES_BY_SYMBOL[symbol] for symbol in trade]
        if 64 - pieces.count(0) > men and all(code in pieces for code in codes):
            for code in codes:
                pieces[rng.choice([square for square in range(64) if pieces[square] == code])] = 0
    try:
        return Position(f"{write_board(bytes(pieces))} {'w' if setup.turn else 'b'}")
    except InvalidFenError:
        return None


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
        endgame = _endgame(rng, rng.choice(game)) if game and rng.random() < ENDGAME_SHARE else None
        game = list(_play(endgame or _opening(rng, openings), searcher, depth, rng))
        found.update(dict.fromkeys(game))
    return list(found)[:count]

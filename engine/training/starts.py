"""Where the games for training start."""

import random
from collections.abc import Sequence

from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.chess960 import starting_fen
from coachwhip.engine.rules.fen import write_board
from coachwhip.engine.rules.pieces import CODES_BY_SYMBOL
from coachwhip.engine.rules.position import Position

BOOK_SHARE = 0.5  # of the games, if there are openings to start from
SHUFFLED_SHARE = 0.08
ENDGAME_SHARE = 0.6  # fast games are decided early, so these start from the last one with men traded off
ENDGAME_MEN = (9, 28)
TRADES = ("Qq",) * 3 + ("Rr",) * 3 + ("Bb", "Nn", "Bn", "Nb") * 2 + ("Pp",) * 6
UNEVEN_SHARE = 0.3  # of those, after one of these trades for either side
UNEVEN_TRADES = (
    "P",
    "Rb",
    "Rn",
    "Rbp",
    "Rnp",
    "Rbn",
    "RPbn",
    "Bpp",
    "Nppp",
    "Bppp",
    "Qrr",
    "Qrb",
    "Qrnp",
    "Qbnn",
)
MAX_TRADE_TRIES = 60


def opening(rng: random.Random, openings: Sequence[str]) -> Position:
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


def traded_down(rng: random.Random, board: bytes, turn: bool) -> Position | None:
    """The position after trades at random, unless those leave a king to be taken."""
    pieces, men, trades = bytearray(board), rng.randint(*ENDGAME_MEN), rng.choices(TRADES, k=MAX_TRADE_TRIES)
    if rng.random() < UNEVEN_SHARE:
        trades[0] = rng.choice([trade := rng.choice(UNEVEN_TRADES), trade.swapcase()])
    for trade in trades:
        codes = [CODES_BY_SYMBOL[symbol] for symbol in trade]
        if 64 - pieces.count(0) > men and all(pieces.count(code) >= codes.count(code) for code in codes):
            for code in codes:
                pieces[rng.choice([square for square in range(64) if pieces[square] == code])] = 0
    try:
        return Position(f"{write_board(bytes(pieces))} {'w' if turn else 'b'}")
    except InvalidFenError:
        return None

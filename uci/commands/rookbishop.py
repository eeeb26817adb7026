"""Plays rook against bishop, or works out the odds.

Each round a coin sends the rook up (heads) or right (tails) by the sum of two dice, wrapping round the
edges. The bishop captures a rook that lands on one of its diagonals. The rook wins if it is alive after the
last round, or if it captures the bishop: by landing on it (landing), also by landing on its rank or file
(sight), or never (survival).

examples:
  coachwhip rookbishop --seed 7
  coachwhip rookbishop --throws T8,T6,T11 --format labels
  coachwhip rookbishop --games 10000000
  coachwhip rookbishop --exact --rule sight
"""

import json
from collections.abc import Iterator
from typing import Any

from coachwhip.engine import square_name
from coachwhip.engine.core.puzzles.constants import MAX_ROUNDS
from coachwhip.engine.puzzles.rookbishop import RULES, Chase, Odds, RookBishop
from coachwhip.uci.cli.arguments import SEED, Arguments, Parser, add_threads, whole_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.syntax.info import framed

BAR_WIDTH = 50
MAX_BARS = 25
HEAT = (230, 229, 222, 215, 209, 203)  # of the terminal's 256 colours, from cold to hot
CAPTURES = {
    "landing": "the rook captures by landing on the bishop",
    "sight": "the rook captures by landing on the bishop's rank or file",
    "survival": "the rook never captures",
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--rounds", type=whole_number(1, MAX_ROUNDS), default=15, metavar="N", help="default: 15"
    )
    parser.add_argument("--rook", default="h1", metavar="SQUARE", help="default: h1")
    parser.add_argument("--bishop", default="c3", metavar="SQUARE", help="default: c3")
    parser.add_argument("--rule", choices=RULES, default="landing")
    parser.add_argument("--seed", type=SEED, metavar="N", help="replays a game or a simulation")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--throws", metavar="T8,T6,T11", help="play these: H or T, and the sum of the dice")
    mode.add_argument("--games", type=whole_number(1, 10**15), metavar="N", help="estimate the odds")
    mode.add_argument("--exact", action="store_true", help="work the odds out as a fraction")
    style = parser.add_mutually_exclusive_group()
    style.add_argument(
        "--format", choices=("grid", "labels"), help="labels: boards as rows of square names (default: grid)"
    )
    style.add_argument("--json", action="store_true")
    add_threads(parser)


def _board(cells: dict[str, str], labels: bool, empty: str = ".") -> str:
    rows = [[square_name(8 * rank + file) for file in range(8)] for rank in range(7, -1, -1)]
    if labels:
        return "\n".join(" ".join(f"{name} {cells.get(name, '')}".strip() for name in row) for row in rows)
    return framed([[cells.get(name, empty) for name in row] for row in rows])


def _rule(game: RookBishop) -> str:
    return f"Rule: {game.rule} ({CAPTURES[game.rule]})"


def _story(game: RookBishop, chase: Chase, labels: bool) -> Iterator[str]:
    rook, bishop = ("Rook", "Bishop") if labels else ("R", "B")
    yield f"Seed: {'none, as the throws are given' if chase.seed is None else chase.seed}"
    yield f"Start: rook on {game.rook}, bishop on {game.bishop}; rule {game.rule}"
    yield _board({game.bishop: bishop, game.rook: rook}, labels)
    before = game.rook
    for number, (throw, square) in enumerate(chase.rounds, 1):
        if labels:
            yield (
                f"\nRook Col: {before[0]}, Row: {before[1]} Round: {number} "
                f"Direction: {throw.coin.title()} NumberOfMoves: {throw.dice}"
            )
        else:
            dice = f"{throw.faces[0]} + {throw.faces[1]} = {throw.dice}" if throw.faces else throw.dice
            way = "up" if throw.coin == "heads" else "right"
            yield f"\nRound {number}: {throw.coin}, dice {dice}: {way} to {square}"
        pieces = [(game.bishop, bishop), (square, rook)]  # on one square, the winner is shown
        yield _board(dict(pieces[::-1] if chase.winner == "bishop" else pieces), labels)
        before = square
    yield f"\n{_rule(game)}"
    yield f"The {chase.winner} wins: {chase.reason}." if chase.winner else f"No winner: {chase.reason}."


def _charts(game: RookBishop, odds: Odds, labels: bool, context: Context) -> Iterator[str]:
    yield "\nThe rook is not yet captured after round"
    step = -(-game.rounds // MAX_BARS)
    for number in sorted({1, *range(step, game.rounds, step), game.rounds}):
        share = float(odds.survival[number - 1])
        yield f"{number:>4} {share:7.2%} {('█' if context.on_terminal else '#') * round(BAR_WIDTH * share)}"
    yield "\nWhere it is captured, in % of all games"
    cells = {game.bishop: "Bishop" if labels else "    B"}
    for square, chance in odds.captures.items():
        heat = HEAT[round((len(HEAT) - 1) * chance / max(odds.captures.values()))]
        text = f"{float(chance):.1%}" if labels else f"{100 * float(chance):5.1f}"
        cells[square] = f"\x1b[30;48;5;{heat}m{text}\x1b[0m" if context.in_colour else text
    yield _board(cells, labels, "    .")


def _show_game(game: RookBishop, arguments: Arguments, context: Context) -> None:
    chase = game.play(seed=arguments.seed, throws=arguments.throws)
    rounds = [
        {"round": n, **throw._asdict(), "square": square} for n, (throw, square) in enumerate(chase.rounds, 1)
    ]
    result = {"winner": chase.winner, "reason": chase.reason, "seed": chase.seed, "rounds": rounds}
    story = _story(game, chase, arguments.format == "labels")
    context.say(json.dumps(result | {"rule": game.rule}) if arguments.json else "\n".join(story))


def run(arguments: Arguments, context: Context) -> int:
    game = RookBishop(
        rounds=arguments.rounds, rook=arguments.rook, bishop=arguments.bishop, rule=arguments.rule
    )
    result: dict[str, Any]
    if arguments.exact:
        odds = game.exact()
        result = {"fraction": "{}/{}".format(*odds.probability.as_integer_ratio())}
        headline = f"The rook wins with probability {float(odds.probability):.6f} = {result['fraction']}"
    elif arguments.games:
        with context.progress("games") as progress:
            odds = game.simulate(
                arguments.games,
                seed=arguments.seed,
                threads=arguments.threads,
                stop=context.stop,
                progress=progress,
            )
        wins, (low, high) = int(odds.probability * (odds.games or 0)), odds.interval
        result = {"games": odds.games, "rook_wins": wins, "interval": [low, high], "seed": odds.seed}
        headline = (
            f"Seed: {odds.seed}\nThe rook won {wins} of {odds.games} games: "
            f"probability {float(odds.probability):.6f} (95%: {low:.6f} to {high:.6f})"
        )
        if odds.games != arguments.games:
            context.remark("Stopped: the result is partial")
    else:
        _show_game(game, arguments, context)
        return 0
    result |= {"probability": float(odds.probability), "survival": [float(share) for share in odds.survival]}
    charts = _charts(game, odds, arguments.format == "labels", context)
    context.say_styled(
        json.dumps(result | {"rule": game.rule})
        if arguments.json
        else "\n".join([headline, _rule(game), *charts])
    )
    return 0

"""Plays one game of a match."""

import time
from contextlib import ExitStack
from typing import NamedTuple

from coachwhip.engine import BLACK, WHITE, Game, Move, Position, Stop
from coachwhip.engine.games.notes import Score
from coachwhip.uci.client.answers import Info
from coachwhip.uci.client.client import START_SECONDS
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.clock import Clock, TimeControl
from coachwhip.uci.match.openings import invent_opening
from coachwhip.uci.match.players import FAILURES, Allowance, Forfeit, Player, as_forfeit
from coachwhip.uci.match.pool import Pool

MATE_CENTIPAWNS = 100_000


class Rules(NamedTuple):
    time_control: TimeControl | None = None
    movetime: float | None = None
    nodes: int | None = None
    margin: float = 0.1
    chess960: bool = False
    resign: tuple[int, int] | None = None  # centipawns, and moves by each side in a row
    draw: tuple[int, int] | None = None
    max_moves: int | None = None


class Pairing(NamedTuple):
    number: int  # from 1
    white: int  # indices of the players
    black: int
    opening: Position | str  # or the seed to invent one from
    seed: str


class Played(NamedTuple):
    pairing: Pairing
    game: Game
    offender: bool | None = None  # the colour that forfeited; the game's ruling says why
    detail: str = ""


def annotation(info: Info | None, seconds: float) -> str:
    """`+0.31/12 0.104s`, as Cute Chess writes it: the mover's score, the depth and the time."""
    if info is None:
        return f"{seconds:.3f}s"
    score = (
        f"{'+' if info.score > 0 else '-'}M{abs(info.score)}" if info.is_mate else f"{info.score / 100:+.2f}"
    )
    return f"{score}/{info.depth} {seconds:.3f}s"


def forfeit(game: Game, color: bool, failure: Forfeit) -> None:
    if failure.reason == "timeout":
        game.flag_falls(color)
    else:
        game.lose(color, failure.reason, "crashes" if failure.reason == "crash" else "makes an illegal move")


def take_turn(player: Player, position: Position, allowance: Allowance) -> tuple[Move, Info | None, float]:
    """The player's legal move, its score and the seconds that it took. Raises Forfeit."""
    patience, started = player.patience(allowance, position.turn), time.perf_counter()
    try:
        text, info = player.move(position, allowance)
    except FAILURES as error:
        raise as_forfeit(error, patience) from None
    seconds = time.perf_counter() - started
    if seconds > patience:
        raise as_forfeit(TimeoutError(), patience)
    try:
        move = position.parse_san(text)
    except ValueError as error:
        raise Forfeit("illegal_move", f"{text[:30]}: {error}") from None
    if not move:
        raise Forfeit("illegal_move", f"{text[:30]}: a player may not pass")
    return move, info, seconds


def _adjudicate(game: Game, scores: list[int | None], rules: Rules) -> None:
    """`scores` has one for each move played, from the mover's side, or None where it gave none."""
    if rules.resign:
        centipawns, moves = rules.resign
        own, other = scores[::-2][:moves], scores[-2::-2][:moves]
        hopeless = len(own) == moves and all(score is not None and score <= -centipawns for score in own)
        if hopeless and all(score is None or score >= centipawns for score in other):
            game.lose(not game.position.turn, "adjudication", "loses by adjudication")
            return
    if rules.draw:
        centipawns, moves = rules.draw
        recent = scores[-2 * moves :]
        if len(recent) == 2 * moves and all(
            score is not None and abs(score) <= centipawns for score in recent
        ):
            game.draw("adjudication", "Draw by adjudication")
    if rules.max_moves and len(scores) >= 2 * rules.max_moves:
        game.draw("adjudication", f"Draw by adjudication after {rules.max_moves} moves")


def _play_out(game: Game, players: list[Player], rules: Rules, stop: Stop) -> None:
    clocks = [Clock.start(rules.time_control)] * 2 if rules.time_control else []
    scores: list[int | None] = []
    game.claim_draw()
    while not game.is_over() and not stop.is_set():
        turn = game.position.turn
        allowance = Allowance(
            (clocks[0], clocks[1]) if clocks else None, rules.movetime, rules.nodes, rules.margin
        )
        move, info, seconds = take_turn(players[turn], game.position, allowance)
        node = game.push(move, annotation(info, seconds))
        if info:
            score = Score(moves_to_mate=info.score) if info.is_mate else Score(info.score)
            node.set_eval(score.pov(turn), info.depth)
        if clocks:
            clocks[turn] = clocks[turn].after_move(seconds)
            node.set_clock(clocks[turn].left)
        scores.append(
            info and (MATE_CENTIPAWNS * (1 if info.score > 0 else -1) if info.is_mate else info.score)
        )
        _adjudicate(game, scores, rules)
        game.claim_draw()


def play_pairing(pairing: Pairing, specs: tuple[Spec, Spec], rules: Rules, pool: Pool, stop: Stop) -> Played:
    """`specs` are Black's and White's."""
    opening = (
        invent_opening(pairing.opening, rules.chess960)
        if isinstance(pairing.opening, str)
        else pairing.opening
    )
    game = Game(opening.copy())
    for node in game.mainline():
        node.comment = "book"
    offender: bool | None = None
    detail = ""
    with ExitStack() as stack:
        keys = (pairing.black, rules.chess960), (pairing.white, rules.chess960)
        seats = [stack.enter_context(pool.seat(spec, key)) for spec, key in zip(specs, keys, strict=True)]
        with stop.calling(seats[0].player.interrupt), stop.calling(seats[1].player.interrupt):
            try:
                for offender in (WHITE, BLACK):
                    seats[offender].player.new_game(f"{pairing.seed}:{offender}", rules.chess960)
                offender = None
                _play_out(game, [seat.player for seat in seats], rules, stop)
            except FAILURES as error:
                failure = as_forfeit(error, START_SECONDS)
                offender, detail = game.position.turn if offender is None else offender, failure.detail
                forfeit(game, offender, failure)
        for color, seat in enumerate(seats):
            seat.sound = color != offender and not stop.is_set()
    return Played(pairing, game, offender, detail)

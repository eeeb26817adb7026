"""Fits the model of scale.py, how a score turns into wins, draws and losses, to the engine's own games."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from coachwhip.engine.games.pgn import read_pgn
from coachwhip.engine.search.scale import material_share, pawn_unit

SCORE_STEP = 10
SHARE_STEPS = 10
MAX_SCORE = 800  # beyond this every game is won, and nothing is learnt

Observation = tuple[int, float, int]  # the score in the search's units, the material, the mover's result
Ends = tuple[float, float]


def observations(path: Path) -> Iterator[Observation]:
    """The games must have been played with today's scale, by which their scores are turned back."""
    for game in read_pgn(path):
        white_result = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}.get(game.verdict().result)
        if white_result is None or game.illegal:
            continue
        position = game.position.root()
        for node in game.mainline():
            if (shown := node.eval()) and (centipawns := shown.pov(position.turn).score()) is not None:
                score = round(centipawns / 100 * pawn_unit(position) / SCORE_STEP) * SCORE_STEP
                share = round(material_share(position) * SHARE_STEPS) / SHARE_STEPS
                if abs(score) <= MAX_SCORE:
                    yield score, share, white_result * (1 if position.turn else -1)
            position.push(node.move)


def _misfit(model: list[float], counts: Counter[Observation]) -> float:
    total = 0.0
    for (score, share, result), count in counts.items():
        centre, spread = (ends[0] + share * (ends[1] - ends[0]) for ends in (model[:2], model[2:]))
        win, loss = ((1 + math.tanh((side * score - centre) / spread / 2)) / 2 for side in (1, -1))
        total -= count * math.log(max((1 - win - loss, win, loss)[result], 1e-9))
    return total


def fit_model(seen: list[Observation]) -> tuple[Ends, Ends]:
    """The likeliest centre and spread, found by trying one number at a time in ever finer steps."""
    if len({result for _, _, result in seen}) < 3:
        raise ValueError("the games need scores in their comments, and both draws and wins")
    counts, model, factor = Counter(seen), [200.0, 200.0, 80.0, 80.0], 1.5
    best = _misfit(model, counts)
    while factor > 1.002:
        trials = [
            [*model[:at], min(max(model[at] * change, 1), 1e4), *model[at + 1 :]]
            for at in range(4)
            for change in (factor, 1 / factor)
        ]
        misfit, trial = min((_misfit(trial, counts), trial) for trial in trials)
        best, model, factor = (
            (misfit, trial, factor) if misfit < best - 1e-6 else (best, model, math.sqrt(factor))
        )
    a, b, c, d = (float(round(number)) for number in model)
    return (a, b), (c, d)

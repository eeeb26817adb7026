"""Shows the best lines of a position."""

from collections.abc import Iterable
from contextlib import closing

from coachwhip.engine import Engine, Limits, Line, Position
from coachwhip.engine.games.endings import ending_of
from coachwhip.engine.review.scores import score_text
from coachwhip.engine.runtime.jobs import usable_cores
from coachwhip.engine.search.limits import MAX_THREADS
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.process import ProcessError
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.pool import Pool
from coachwhip.uci.review.outside import outside_engine

POSITION_SECONDS = 5.0
DEFAULT_LINES = 3
HASH_MB = 128
FIRST_DEPTH_SHOWN = 8
PLIES_SHOWN = 12


class _Display:
    def __init__(self, position: Position, context: Context) -> None:
        self.position, self.context = position, context
        self.latest: list[Line] = []
        self.depth = -1

    def update(self, lines: list[Line], least_depth: int = FIRST_DEPTH_SHOWN) -> None:
        self.latest, best = lines, lines[0]
        if best.depth >= least_depth and best.depth > self.depth and best.bound == "exact":
            self.depth = best.depth
            effort = f", {best.seconds:.2f} s, {best.nodes:,} nodes" if best.nodes else ""
            self.context.say(f"Depth {best.depth}{effort}")
            for line in lines:
                moves = self.position.variation_san(line.moves[:PLIES_SHOWN])
                self.context.say(f"{score_text(line, self.position.turn):>8}  {moves}")

    def finish(self) -> None:
        if self.latest:
            self.update(self.latest, 0)
            self.context.say(f"Best move: {self.position.san(self.latest[0].moves[0])}")


def _ask_outside(spec: Spec, pool: Pool, limits: Limits, count: int | None, display: _Display) -> None:
    position, stop = display.position, display.context.stop
    try:
        with outside_engine(spec, pool, position.chess960, stop) as engine:
            if (count or 1) > 1 and not engine.client.has_option("MultiPV"):
                raise ValueError(f"--lines needs MultiPV, and {engine.client.name} has no such option")
            display.update(engine.best_lines(position, limits, count or DEFAULT_LINES))
    except ProcessError:
        if not stop.is_set():
            raise


def show_positions(
    positions: Iterable[tuple[str, Position]],
    limits: Limits,
    count: int | None,
    spec: Spec | None,
    threads: int | None,
    context: Context,
) -> None:
    """Each position comes after its heading, if that is not empty."""
    limits = Limits(time=POSITION_SECONDS) if limits.is_endless() else limits
    threads = threads or (1 if limits.depth or limits.nodes else min(usable_cores(), MAX_THREADS))
    with closing(Pool()) as pool:
        for heading, position in positions:
            display = _Display(position, context)
            if heading:
                context.say(heading)
            if ending := ending_of(position):
                context.say(ending.explanation)
                continue
            if spec:
                _ask_outside(spec, pool, limits, count, display)
            else:
                engine = Engine(hash_mb=HASH_MB, threads=threads)
                engine.search(
                    position, limits, lines=count or DEFAULT_LINES, on_lines=display.update, stop=context.stop
                )
            display.finish()
            if context.stop.is_set():
                return

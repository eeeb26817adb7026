"""Writes what the search reports as UCI lines."""

from coachwhip.engine import Line, Position
from coachwhip.engine.search.scale import win_draw_loss


def info_line(line: Line, wdl_position: Position | None = None) -> str:
    score = f"cp {line.score}" if line.mate is None else f"mate {line.mate}"
    if not line.moves:
        return f"info depth 0 score {score}"
    if line.bound != "exact":
        score += f" {line.bound}bound"
    if wdl_position is not None:
        score += " wdl {} {} {}".format(*win_draw_loss(line.score, wdl_position))
    return (
        f"info depth {line.depth} seldepth {line.selective_depth} multipv {line.rank} score {score} "
        f"nodes {line.nodes} nps {int(line.nodes / max(line.seconds, 1e-6))} hashfull {line.hash_permille} "
        f"tbhits {line.tablebase_hits} time {int(1000 * line.seconds)} pv {' '.join(map(str, line.moves))}"
    )


def bestmove_line(line: Line) -> str:
    if len(line.moves) > 1:
        return f"bestmove {line.moves[0]} ponder {line.moves[1]}"
    return f"bestmove {line.move or '0000'}"


def framed(rows: list[list[str]]) -> str:
    """Eight rows of cells, the top one first, with the ranks and files beside them."""
    width = min(len(cell) for row in rows for cell in row)
    ranks = [f"{8 - index}  {' '.join(row)}" for index, row in enumerate(rows)]
    return "\n".join([*ranks, "   " + " ".join(file.rjust(width) for file in "abcdefgh")])


def diagram(position: Position) -> str:
    return framed([row.split() for row in str(position).split("\n")])

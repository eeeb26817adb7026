"""A review as plain text for a terminal: the figures, a graph and the worst moves."""

import textwrap
from collections.abc import Sequence

from coachwhip.engine.review.habits import Habits
from coachwhip.engine.review.result import Review, ReviewedSide
from coachwhip.engine.review.scores import white_share
from coachwhip.uci.cli.text import inert_line

WIDTH = 79
NAME_WIDTH = 22
WORST_MOVES = 3  # of each side
OPENINGS_SHOWN = 8
REASONS_SHOWN = 4
_BLOCKS = " ▁▂▃▄▅▆▇█"
_AXIS = ("White ┤", "      │", " even ┤", "      │", "Black ┤")
_MARKS = {"blunder": "B", "mistake": "M", "inaccuracy": "i", None: " "}
_TICK_MOVES = 10


def _cut(text: str, width: int) -> str:
    text = inert_line(text[: width + 1])
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _table(rows: Sequence[Sequence[object]], first_width: int) -> list[str]:
    """The first row is the heading, and gives the other columns their widths."""
    widths = [len(str(cell)) + 2 for cell in rows[0][1:]]
    return [
        _cut(str(label), first_width).ljust(first_width) + "".join(map(str.rjust, map(str, cells), widths))
        for label, *cells in rows
    ]


def graph(review: Review, width: int) -> list[str]:
    """White's chances as columns, over a mark for each bad move and the move numbers."""
    moves, room = review.moves, width - len(_AXIS[0])
    columns = min(room, 2 * len(moves))
    starts = [len(moves) * column // columns for column in range(columns)]
    heights, marks, numbers = [], "", ""
    for column, (start, end) in enumerate(zip(starts, [*starts[1:], len(moves)], strict=False)):
        begun = moves[start:end]  # where a move has two columns, it is the second's
        last = moves[max(end - 1, start)]
        heights.append(round(white_share(last.after, not last.position.turn) * 8 * len(_AXIS)))
        marks += next(
            mark for verdict, mark in _MARKS.items() if verdict in [None, *(m.verdict for m in begun)]
        )
        ticks = [m.position.fullmove_number for m in begun if m.position.ply() % (2 * _TICK_MOVES) == 18]
        if ticks and len(numbers) < column <= room - len(str(ticks[0])):
            numbers = f"{numbers:<{column}}{ticks[0]}"
    rows = [
        label + "".join(_BLOCKS[max(0, min(height - 8 * level, 8))] for height in heights)
        for label, level in zip(_AXIS, reversed(range(len(_AXIS))), strict=True)
    ]
    rows += [" " * len(_AXIS[0]) + row for row in (marks, numbers) if row.strip()]
    return [row.rstrip() for row in rows] if moves else []


def _figures(side: ReviewedSide) -> list[object]:
    played = ["-", "-"] if side.accuracy is None else [f"{side.accuracy:.0f}%", side.average_loss]
    return [side.name, *played, side.inaccuracies, side.mistakes, side.blunders]


def game_summary(number: int, review: Review, result: str) -> str:
    names = " – ".join(_cut(side.name, NAME_WIDTH) for side in (review.white, review.black))
    lines = [f"Game {number}: {names}  {result}"]
    lines += [f"{review.eco} {review.opening}"] if review.opening else []
    heading = ["", "Accuracy", "Average loss", "Inaccuracies", "Mistakes", "Blunders"]
    lines += _table([heading, _figures(review.white), _figures(review.black)], NAME_WIDTH - 1)
    lines += graph(review, WIDTH)
    bad = sorted(
        (seen for seen in review.moves if seen.verdict),
        key=lambda seen: -max(seen.loss, 1.0 if seen.missed and seen.missed.theme == "mate" else 0.0),
    )
    worst = [[seen for seen in bad if seen.position.turn == color][:WORST_MOVES] for color in (True, False)]
    for seen in sorted(worst[0] + worst[1], key=lambda seen: seen.ply):
        lines += _wrapped(f"{seen.label:<14} {seen.advice()}", " " * 15)
    return "\n".join([*lines, ""])


def habits_summary(habits: Habits) -> str:
    games = habits.overall.games
    record = ", ".join(f"{habits.results[result]} {result}" for result in ("won", "drawn", "lost"))
    name = _cut(habits.name, NAME_WIDTH)
    lines = [f"{name}: {games} game{'s' * (games != 1)} ({record}), accuracy {habits.accuracy:.0f}%"]
    for topic, tallies in habits.tables().items():
        heading = [f"By {topic}", "Moves", "Points lost", "In 100 moves", "Errors"]
        rows = [
            [at, t.moves, f"{t.lost:.1f}", f"{t.rate:.1f}", t.errors] for at, t in tallies[:OPENINGS_SHOWN]
        ]
        lines += ["", *_table([heading, *rows], 37)]
    if reasons := [f"{reason} ({count})" for reason, count in habits.reasons.most_common(REASONS_SHOWN)]:
        lines += ["", *_wrapped(f"Most often: {', '.join(reasons).lower()}.")]
    return "\n".join([*lines, ""])

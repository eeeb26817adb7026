"""Tells how much of a long job is done and how long the rest will take, in words."""

import sys
import time
from collections.abc import Callable

from coachwhip.uci.cli.context import Context, Progress

YEAR = 31_557_600
UNITS = {"years": YEAR, "days": 86_400, "hours": 3600, "minutes": 60}
FIRST_REMARK_SECONDS = 2
LONGEST_SILENCE_SECONDS = 3600
WORTH_A_REMARK_SECONDS = 10


def in_words(seconds: float | None) -> str:
    """To two digits, as no estimate is better than that."""
    if seconds is None:
        return "an unknown time"
    if seconds >= 1e6 * YEAR:
        return "over a million years"
    name, size = next((unit for unit in UNITS.items() if seconds >= 2 * unit[1]), ("seconds", 1))
    return f"about {max(float(f'{seconds / size:.2g}'), 2):,.0f} {name}"


def reporter(title: str, bar: Progress, context: Context) -> Callable[[float, float | None], None]:
    """Feeds the bar. A log or a GUI, which has none, gets a remark at ever longer intervals."""
    started, due = time.monotonic(), float(FIRST_REMARK_SECONDS)
    has_no_bar = context.in_session or not sys.stderr.isatty()

    def report(share: float, left: float | None) -> None:
        nonlocal due
        bar(share, 1, in_words(left))
        elapsed = time.monotonic() - started
        if has_no_bar and elapsed >= due and left is not None and left >= WORTH_A_REMARK_SECONDS:
            context.remark(f"{title}: {share:.0%} done, {in_words(left)} left")
            due = elapsed + min(3 * elapsed, LONGEST_SILENCE_SECONDS)

    return report

"""A progress bar with the time left."""

import time

from rich.console import Console
from rich.progress import BarColumn, Progress, Task, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from coachwhip.uci.cli.output import write_bytes
from coachwhip.uci.cli.text import inert_line

PATIENCE_SECONDS = 0.5


class _TimeLeft(TimeRemainingColumn):
    def render(self, task: Task) -> Text:
        left = task.fields.get("left")
        return Text(left, style="progress.remaining") if left else super().render(task)


class Bar:
    def __init__(self, title: str) -> None:
        title = inert_line(title)
        columns = TextColumn(title, markup=False), BarColumn(), TaskProgressColumn(), _TimeLeft()
        self._display = Progress(
            *columns, "left", console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        self._task = self._display.add_task(title)
        self._show_at = time.monotonic() + PATIENCE_SECONDS

    def update(self, done: float, total: float, left: str = "") -> None:
        self._display.update(self._task, completed=done, total=total, left=left)
        if time.monotonic() >= self._show_at:
            self._display.start()

    def write_above(self, data: bytes | memoryview) -> None:
        """For results that go to the same terminal."""
        if self._display.live.is_started:
            self._display.console.out(bytes(data).decode(), end="", highlight=False)
        else:
            write_bytes(data)

    def close(self) -> None:
        if self._display.live.is_started:
            self._display.stop()

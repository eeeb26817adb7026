"""What a command knows of where it runs: the shell, a UCI session or a GUI's button."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Protocol

from coachwhip.engine import Position, Stop
from coachwhip.engine.runtime.files import replacing
from coachwhip.uci.cli.output import Writer, say_on_stderr, say_remark, write_bytes
from coachwhip.uci.cli.text import inert, outside_protocol


class Progress(Protocol):
    def __call__(self, done: float, total: float, left: str = "") -> None:
        """`left` is the caller's own words for the time left, in place of an estimate."""


class _Stopped(Exception):
    pass


class Context:
    def __init__(
        self,
        stop: Stop | None = None,
        position: Callable[[], Position] | None = None,
        write: Writer = write_bytes,
    ) -> None:
        self.stop = stop or Stop()
        self.write = write  # as it is, so only for bytes with no users' text in them
        self.in_session = position is not None
        self._position = position or Position

    def position(self, fen: str | None = None, *, chess960: bool = False) -> Position:
        """The position of `--fen`, else a copy of the session's, else the start."""
        if fen is not None:
            return Position(fen, chess960=chess960)
        position = self._position().copy()
        return Position(position.fen(), chess960=True) if chess960 and not position.chess960 else position

    def say(self, text: str = "") -> None:
        """Whatever is in `text`, it neither steers a terminal nor passes for a line of the protocol."""
        self.say_styled(inert(text))

    def say_styled(self, text: str) -> None:
        """For text with our own colours. Any users' text in it has been through `inert`."""
        self.write(self._encode(f"{text}\n"))

    def _encode(self, text: str) -> bytes:
        return (outside_protocol(text) if self.in_session else text).encode(errors="replace")

    def remark(self, text: str) -> None:
        """Says something that is no part of the result: on stderr, or in a session as an `info string`."""
        (say_remark if self.in_session else say_on_stderr)(text)

    @contextmanager
    def results_to(self, path: str | None) -> Iterator[Writer]:
        """Where results go, whole lines at a time: exactly to a file or a pipe, else as by `say`.

        A file takes an existing one's place only if the work neither fails nor stops.
        """
        with suppress(_Stopped), replacing(path) if path else nullcontext() as file:
            write: Writer = file.write if file else lambda data: self.write(data)
            if file.isatty() if file else self.in_session or sys.stdout.isatty():
                yield lambda data: write(self._encode(inert(str(data, "utf-8", "replace"))))
            else:
                yield write
            if file and self.stop.is_set():
                self.remark(f"{path} was not written")
                raise _Stopped

    @property
    def on_terminal(self) -> bool:
        return self.write is write_bytes and sys.stdout.isatty()

    @property
    def in_colour(self) -> bool:
        return self.on_terminal and not os.environ.get("NO_COLOR")

    @contextmanager
    def progress(self, title: str) -> Iterator[Progress]:
        """Shows a bar on stderr, if that is a terminal and the work goes on for more than a moment."""
        if not sys.stderr.isatty() or self.write is not write_bytes:
            yield lambda done, total, left="": None
            return
        from coachwhip.uci.cli.progress import Bar

        bar = Bar(title)
        self.write = bar.write_above if self.on_terminal else write_bytes
        try:
            yield bar.update
        finally:
            self.write = write_bytes
            bar.close()

"""Runs one command from the shell, and turns its ending into an exit status."""

import os
import signal
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.output import OutputClosed, describe, say_on_stderr, silence
from coachwhip.uci.cli.status import INTERRUPTED
from coachwhip.uci.commands import BAD_INPUT, COMMANDS, run_command

PATIENCE_SECONDS = 0.8  # for a command to wind up after Ctrl-C
ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # those of them that the system has


def _attempt(words: list[str], context: Context) -> int:
    try:
        return run_command(words, context)
    except OutputClosed:
        silence(1)
        return 0
    except BAD_INPUT as error:
        if context.stop.is_set():
            return INTERRUPTED
        say_on_stderr(f"coachwhip: error: {describe(error)}")
        silence(1)
        return 2


def _on_signals(endings: SimpleQueue[int | None]) -> None:
    """A handler runs between any two steps, even of a handler: it must neither raise nor take a lock."""
    for number in signal.Signals:
        if number.name in ENDING_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: endings.put(None))


def _first_of(endings: SimpleQueue[int | None]) -> int | None:
    while True:
        with suppress(Empty):
            return endings.get(timeout=0.1)  # Windows cannot interrupt an endless wait


def run_in_shell(words: list[str]) -> int:
    """Compiled loops run off the main thread, which stays free to hear Ctrl-C."""
    context = Context()
    if words[0] in COMMANDS and COMMANDS[words[0]].owns_process:
        return _attempt(words, context)
    endings: SimpleQueue[int | None] = SimpleQueue()  # the command's status, or None for a signal

    def work() -> None:
        status = 1
        try:
            status = _attempt(words, context)
        finally:
            endings.put(status)

    _on_signals(endings)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    if (status := _first_of(endings)) is None:
        context.stop.set()
        thread.join(PATIENCE_SECONDS)
        os._exit(INTERRUPTED)
    thread.join()
    return status

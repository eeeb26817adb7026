"""Runs one command from the shell, and turns its ending into an exit status."""

import os
import signal
import threading
from typing import NoReturn

from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.output import OutputClosed, describe, say_on_stderr
from coachwhip.uci.cli.status import INTERRUPTED
from coachwhip.uci.commands import BAD_INPUT, COMMANDS, run_command

PATIENCE_SECONDS = 0.8  # for a command to wind up after Ctrl-C


def _attempt(words: list[str], context: Context) -> int:
    try:
        return run_command(words, context)
    except OutputClosed:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would complain as it exits
        return 0
    except BAD_INPUT as error:
        if context.stop.is_set():
            return INTERRUPTED
        say_on_stderr(f"coachwhip: error: {describe(error)}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 2


def _interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt


def run_in_shell(words: list[str]) -> int:
    """Compiled loops run off the main thread, which stays free to hear Ctrl-C."""
    context = Context()
    if words[0] in COMMANDS and COMMANDS[words[0]].owns_process:
        return _attempt(words, context)
    status, finished = [1], threading.Event()

    def work() -> None:
        try:
            status[0] = _attempt(words, context)
        finally:
            finished.set()

    signal.signal(signal.SIGTERM, _interrupt)
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
        while not finished.wait(0.1):  # Windows cannot interrupt an endless wait
            pass
    except KeyboardInterrupt:
        context.stop.set()
        finished.wait(PATIENCE_SECONDS)
        raise
    thread.join()
    return status[0]

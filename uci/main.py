"""The entry point: a UCI session, or one command."""

import os
import sys

from coachwhip.uci.cli.status import INTERRUPTED


def _stand_in_for_closed_streams() -> None:
    """Or the next file to be opened would get a stream's number, and with it the stream's output.

    Input is then empty and remarks are dropped, but to write a result stays an error.
    """
    streams = ("stdin", "r", os.O_RDONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)
    for number, (name, mode, access) in enumerate(streams):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, access), number)
            os.set_inheritable(number, True)
            setattr(sys, name, open(number, mode, encoding="utf-8", closefd=False))  # noqa: SIM115


def main() -> int:
    try:
        _stand_in_for_closed_streams()
        try:
            import coachwhip.engine  # noqa: F401
        except ImportError as error:
            print(f"coachwhip: error: {error}", file=sys.stderr)
            return 2
        if len(sys.argv) > 1:
            from coachwhip.uci.shell import run_in_shell

            return run_in_shell(sys.argv[1:])
        from coachwhip.uci.protocol.reader import run_session

        return run_session()
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)

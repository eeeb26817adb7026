"""The entry point: a UCI session, or one command."""

import os
import sys

from coachwhip.uci.cli.status import INTERRUPTED


def main() -> int:
    try:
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

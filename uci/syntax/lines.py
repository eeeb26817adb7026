"""Reads lines as they come, from a program or from a person."""

import os
import sys
from collections.abc import Iterator, Sequence

from coachwhip.engine.runtime.files import MAX_LINE, decode


def raw_lines(descriptor: int) -> Iterator[str | None]:
    """Each line, or None for one that is too long. Bytes, since clients differ in their encoding."""
    rest, overlong = b"", False
    while chunk := os.read(descriptor, 1 << 16):
        *lines, rest = (rest + chunk).replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
        for line in lines:
            yield None if overlong or len(line) > MAX_LINE else decode(line)
            overlong = False
        if len(rest) > MAX_LINE:
            rest, overlong = b"", True
    if rest or overlong:
        yield None if overlong else decode(rest)


def edited_lines(words: Sequence[str]) -> Iterator[str]:
    """The lines of stdin, a terminal, with editing, history, and Tab to complete `words`.

    Raises ImportError at once where Python has no readline. Windows's console edits lines by itself.
    """
    import readline

    def completion(start: str, index: int) -> str | None:
        found = [f"{word} " for word in words if word.startswith(start)]
        return found[index] if index < len(found) else None

    def lines() -> Iterator[str]:
        while True:
            try:
                yield decode(input().encode(sys.stdin.encoding, "surrogateescape"))
            except EOFError:
                return

    sys.stdin.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]
    readline.set_completer(completion)
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in str(readline.__doc__) else "tab: complete")
    return lines()

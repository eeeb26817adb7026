"""Keeps users' text from acting: on a terminal, or on the GUI at the other end of a session."""

import re

_PLAIN = bytes(range(32, 127)) + b"\n\t"
# Control characters, Unicode's own line breaks, and the marks that reverse the direction of writing.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Clients know the lines that they wait for by their first letters alone.
_ENGINE_LINE = re.compile(
    r"\n(?=[^\S\n]*(?:bestmove|uciok|readyok|(?:info|id|option|copyprotection|registration)\b))"
)


def inert(text: str) -> str:
    """With each control character but the newline and the tab spelled out, as in `\\x1b`."""
    if text.isascii() and not text.encode().translate(None, _PLAIN):  # ten times as fast as the pattern
        return text
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def inert_line(text: str) -> str:
    """As `inert`, for a name or a cell: newlines and tabs become spaces."""
    return inert(text).replace("\n", " ").replace("\t", " ")


def outside_protocol(text: str) -> str:
    """With `info string` before each line that a GUI would take for an engine's answer."""
    return _ENGINE_LINE.sub("\ninfo string ", f"\n{text}")[1:]

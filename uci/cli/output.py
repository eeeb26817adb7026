"""Standard output, in whole lines, from any thread."""

import contextlib
import errno
import os
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO

from coachwhip.uci.cli.text import inert

_lock = threading.RLock()
_logs: list[BinaryIO] = []  # at most one


class OutputClosed(Exception):
    """Nobody reads standard output any more."""


def log_to(path: str) -> None:
    """From now on copies what is read and written to the end of this file, or to none."""
    opened = [open(path, "ab", buffering=0)] if path else []  # noqa: SIM115
    with _lock:
        for log in _logs:
            log.close()
        _logs[:] = opened


def _log(mark: bytes, data: bytes) -> None:
    with _lock, contextlib.suppress(OSError):  # a full disk is no reason to lose a game
        for log in _logs:
            log.write(b"".join(mark + line + b"\n" for line in data.splitlines()))


def log_input(line: str) -> None:
    if _logs:
        _log(b">> ", line.encode(errors="replace"))


def write_bytes(data: bytes | memoryview) -> None:
    try:
        with _lock:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            if _logs:
                _log(b"<< ", bytes(data))
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is Windows's word for it
            raise OutputClosed from None
        raise OSError(error.errno, error.strerror, "standard output") from None


def widen_pipe() -> None:
    """Before a flood of output: with a pipe of 1 MB, writer and reader wake each other far less often."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, 1 << 20)


def say(text: str = "") -> None:
    """Lines of the protocol. Users' text goes through `say_remark` or a `Context`."""
    write_bytes(f"{inert(text)}\n".encode(errors="replace"))


def say_remark(text: str) -> None:
    as_info_strings(inert(text).encode(errors="replace"))


def say_on_stderr(text: str) -> None:
    try:
        print(inert(text), file=sys.stderr, flush=True)
    except OSError:  # a remark that nobody hears is no reason to lose a result
        silence(2)


def silence(descriptor: int) -> None:
    """For a stream that has failed, or Python would try it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def as_info_strings(data: bytes | memoryview) -> None:
    write_bytes(b"".join(b"info string %s\n" % line for line in bytes(data).splitlines() if line))


def describe(error: BaseException) -> str:
    """One line that names the cause."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).split()) or (
        "out of memory" if isinstance(error, MemoryError) else repr(error)
    )


def say_error(error: BaseException | str) -> None:
    say_remark(f"error: {error if isinstance(error, str) else describe(error)}")


Writer = Callable[[bytes | memoryview], object]

"""A child process that is spoken to in lines, and that can hang or die without taking us along."""

import contextlib
import io
import os
import queue
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO, Any

from coachwhip.engine.runtime.files import decode
from coachwhip.uci.cli.output import say_on_stderr
from coachwhip.uci.client import reaper

MAX_UNREAD_BYTES = 1 << 24
MAX_STDERR_LINE = 1 << 16
GRACE_SECONDS = 0.5

# In a group of its own, a child does not get the terminal's Ctrl-C, and can be killed whole.
_OWN_GROUP: dict[str, Any] = {"creationflags": 0x200} if sys.platform == "win32" else {"process_group": 0}


class ProcessError(OSError):
    """The child could not be started, has died, or does not keep to its protocol."""


def own_command(*words: str) -> list[str]:
    """How to start this program. In a frozen build `sys.executable` is already it."""
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "coachwhip.uci"]), *words]


def _relay(pipe: IO[Any], hear: Callable[[str], object]) -> None:
    with io.TextIOWrapper(pipe, "utf-8", "replace") as text:
        while line := text.readline(MAX_STDERR_LINE):
            hear(line.rstrip("\n"))


class Process:
    """`on_stderr` gets each line of that, on another thread. `unbuffered` spares a Python child flushing."""

    stderr = subprocess.PIPE  # DEVNULL silences every child

    def __init__(
        self,
        command: Sequence[str],
        name: str,
        on_stderr: Callable[[str], object] = say_on_stderr,
        *,
        unbuffered: bool = True,
    ) -> None:
        self.name = name
        self._unread = b""
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            self._child: subprocess.Popen[bytes] = subprocess.Popen(
                command,
                0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.stderr,
                env=os.environ | {"PYTHONUNBUFFERED": "1" if unbuffered else ""},
                **_OWN_GROUP,
            )
        except OSError as error:
            raise ProcessError(f"cannot start {command[0]}: {error.strerror}") from None
        reaper.adopt(self._child)
        assert self._child.stdin and self._child.stdout
        self._pipes = self._child.stdin, self._child.stdout
        self._relay = threading.Thread(
            target=_relay, args=(self._child.stderr or io.BytesIO(), on_stderr), daemon=True
        )
        self._relay.start()
        if sys.platform == "win32":
            threading.Thread(target=self._pump, daemon=True).start()
        else:
            self._readable = select.poll()
            self._readable.register(self._child.stdout, select.POLLIN)

    def _pump(self) -> None:
        """Windows cannot wait on a pipe with a time limit."""
        with contextlib.suppress(OSError, ValueError):
            while chunk := self._pipes[1].read(1 << 16):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _next_chunk(self, seconds: float | None) -> bytes:
        if sys.platform == "win32":
            try:
                return self._chunks.get(timeout=seconds)
            except queue.Empty:
                raise TimeoutError from None
        if seconds is not None and not self._readable.poll(1000 * min(seconds, 1e6)):
            raise TimeoutError
        return os.read(self._pipes[1].fileno(), 1 << 16)

    def _death(self) -> ProcessError:
        try:
            status = self._child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return ProcessError(f"{self.name} closed its pipes")
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return ProcessError(f"{self.name} {how}")

    def send(self, *lines: str) -> None:
        data = memoryview("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
        try:
            while data:
                data = data[self._pipes[0].write(data) :]
        except (OSError, ValueError):
            raise self._death() from None

    def read_through(self, word: str, seconds: float | None) -> str:
        """All output up to and with the next line that begins with `word`. Raises TimeoutError."""
        deadline = None if seconds is None else time.monotonic() + seconds
        wanted, searched = word.encode(), 0
        while True:
            while (start := self._unread.find(wanted, searched)) >= 0:
                end = self._unread.find(b"\n", start)
                if end < 0:
                    break
                if not self._unread[self._unread.rfind(b"\n", 0, start) + 1 : start].strip():
                    text, self._unread = self._unread[:end], self._unread[end + 1 :]
                    return decode(text)
                searched = end + 1
            searched = self._unread.rfind(b"\n") + 1
            if len(self._unread) > MAX_UNREAD_BYTES:
                self._unread, searched = self._unread[-MAX_UNREAD_BYTES // 16 :], 0
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left < -GRACE_SECONDS:
                raise TimeoutError  # it talks without end
            chunk = self._next_chunk(left and max(left, 0.0))
            if not chunk:
                raise self._death()
            self._unread += chunk

    def close_input(self) -> None:
        self._pipes[0].close()

    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def kill(self) -> None:
        """May be called from any thread. A read in progress then fails."""
        reaper.kill(self._child)

    def close(self, farewell: str = "") -> None:
        """Gives the child a moment to leave if there is a word for that. How it leaves does not matter."""
        if farewell:
            with contextlib.suppress(ProcessError, subprocess.TimeoutExpired):
                self.send(farewell)
                self._child.wait(GRACE_SECONDS)
        self.kill()
        self._child.wait()
        self._relay.join(GRACE_SECONDS)
        for pipe in self._pipes:
            with contextlib.suppress(OSError):
                pipe.close()

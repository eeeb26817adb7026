"""The signal that ends a search or a long job."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class Stop:
    """Set it from any thread to end the work that was given it. Compiled loops poll `flag`."""

    def __init__(self) -> None:
        self.flag = bytearray(1)
        self._event = threading.Event()
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], object]] = []

    def set(self) -> None:
        with self._lock:
            if self.is_set():
                return
            self.flag[0] = 1
            self._event.set()
            for listener in list(self._listeners):
                listener()

    def is_set(self) -> bool:
        return self.flag[0] == 1

    def wait(self, seconds: float | None = None) -> bool:
        return self._event.wait(seconds)

    @contextmanager
    def calling(self, listener: Callable[[], object]) -> Iterator[None]:
        """Within the block, calls `listener` once when the signal is set, or at once if it already is."""
        with self._lock:
            self._listeners.append(listener)
            if self.is_set():
                listener()
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)

    def __reduce__(self) -> tuple[Any, ...]:
        """A signal does not cross between processes: the copy is a new one."""
        return Stop, ()

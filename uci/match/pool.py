"""Keeps players alive between games, since starting an engine can take longer than a game."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.players import Player, make_player

MAX_IDLE = 24  # a round robin must not keep a process for each of hundreds of players
ABANDONED_SECONDS = 5.0


class Seat:
    """A player in use. Only one that is marked `sound` when its game ends is used again."""

    def __init__(self, player: Player) -> None:
        self.player, self.sound = player, False


class Pool:
    """Sent to another process it becomes that process's pool, which empties itself when no game comes."""

    def __init__(self, *, self_closing: bool = False) -> None:
        self._idle: list[tuple[object, Player]] = []
        self._lock = threading.Lock()
        self._self_closing = self_closing
        self._timer: threading.Timer | None = None

    @contextmanager
    def seat(self, spec: Spec, key: object) -> Iterator[Seat]:
        with self._lock:
            found = next((entry for entry in reversed(self._idle) if entry[0] == (spec, key)), None)
            if found:
                self._idle.remove(found)
        seat = Seat(found[1] if found else make_player(spec))
        try:
            yield seat
        finally:
            if seat.sound:
                self._keep((spec, key), seat.player)
            else:
                seat.player.close(politely=False)

    def _keep(self, key: object, player: Player) -> None:
        with self._lock:
            self._idle.append((key, player))
            surplus, self._idle = self._idle[:-MAX_IDLE], self._idle[-MAX_IDLE:]
            if self._self_closing:
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(ABANDONED_SECONDS, self.close)
                self._timer.daemon = True
                self._timer.start()
        for _, oldest in surplus:
            oldest.close()

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
            self._self_closing = True  # for a game that ends just now
        for _, player in idle:
            player.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _pool_of_this_process, ()


_POOL = Pool(self_closing=True)


def _pool_of_this_process() -> Pool:
    return _POOL

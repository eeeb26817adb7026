"""Thinking, off the screen's thread: the players' moves, and the engine's advice."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from coachwhip.engine import Move, Position, Stop
from coachwhip.uci.client.client import START_SECONDS
from coachwhip.uci.match.pairing import take_turn
from coachwhip.uci.match.players import FAILURES, Allowance, Forfeit, Player, as_forfeit, make_player
from coachwhip.uci.play.seats import player_of

_Result = TypeVar("_Result")


class Errands:
    """Runs work on threads, and hands each result to the screen unless it was called off first."""

    def __init__(self, on_screen_thread: Callable[[Callable[[], None]], object]) -> None:
        self._on_screen_thread = on_screen_thread
        self._stop = Stop()
        self.pending = 0

    def start(self, work: Callable[[Stop], _Result], then: Callable[[_Result], object]) -> None:
        """`work` may raise InterruptedError once it is called off."""
        stop = self._stop
        self.pending += 1

        def deliver(result: _Result) -> None:
            if not stop.is_set():
                self.pending -= 1
                then(result)

        def run() -> None:
            with suppress(InterruptedError):
                result = work(stop)
                if not stop.is_set():
                    self._on_screen_thread(lambda: deliver(result))

        threading.Thread(target=run, daemon=True).start()

    def call_off(self) -> None:
        self._stop.set()
        self._stop, self.pending = Stop(), 0


class Computer:
    """One side's player. If it is called off in the middle of a move, it is started anew for the next."""

    def __init__(self, who: str) -> None:
        self._spec = player_of(who)[0]
        self._idle: list[Player] = []

    def move(
        self, position: Position, allowance: Allowance, least_seconds: float, stop: Stop
    ) -> tuple[Move, float] | Forfeit:
        """The move and the time that it took. It comes after `least_seconds`, so that people can follow."""
        due, is_new = time.monotonic() + least_seconds, not self._idle
        try:
            player = make_player(self._spec) if is_new else self._idle.pop()
        except (ValueError, OSError) as error:
            return Forfeit("crash", str(error))
        try:
            with stop.calling(player.interrupt):
                if is_new:
                    player.new_game(os.urandom(8).hex(), position.chess960)
                move, _, seconds = take_turn(player, position, allowance)
        except (*FAILURES, ValueError) as error:
            player.close(politely=False)
            return as_forfeit(error, START_SECONDS)
        if stop.is_set():
            player.close(politely=False)
        else:
            self._idle.append(player)
        stop.wait(max(due - time.monotonic(), 0))
        return move, seconds

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close(politely=False)

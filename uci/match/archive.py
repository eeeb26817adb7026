"""A match's PGN file, which is also all that is needed to resume it.

Each game carries its number as `Round`, and the tag `CoachwhipMatch "FORMAT SEED SETTINGS"`, where SETTINGS
is a fingerprint of the players and rules.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from coachwhip.engine import Game, read_pgn, write_pgn
from coachwhip.engine.runtime.files import exclusively
from coachwhip.uci.match.pairing import Played

FORMAT = "1"
TAG = "CoachwhipMatch"
SYNC_SECONDS = 1.0
TERMINATIONS = {
    "timeout": "time forfeit",
    "illegal_move": "rules infraction",
    "crash": "abandoned",
    "adjudication": "adjudication",
}
_FIRST_LINE = b'[Event "Coachwhip match"]'
_GAME_END = re.compile(rb"\s(?:1-0|0-1|1/2-1/2)\s*$")


def label(played: Played, names: list[str], time_control: str, seed: int, settings: str) -> None:
    game, verdict = played.game, played.game.verdict()
    game.tags = {
        "Event": "Coachwhip match",
        "Date": time.strftime("%Y.%m.%d"),
        "Round": str(played.pairing.number),
        "White": names[played.pairing.white],
        "Black": names[played.pairing.black],
        "TimeControl": time_control,
        "Termination": TERMINATIONS.get(verdict.termination, "normal"),
        TAG: f"{FORMAT} {seed} {settings}",
    }
    if played.offender is not None:
        game.tags["Forfeit"] = f"{'White' if played.offender else 'Black'} {verdict.termination}"
    why = ": ".join(filter(None, [verdict.explanation, played.detail.rpartition("\n")[2][:200]]))
    last = game.end()
    last.comment = ", ".join(filter(None, [last.comment, why]))


class Archive:
    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path, self._synced = file, path, 0.0
        self.seed: int | None = None

    def stored_games(self, settings: str) -> Iterator[Game]:
        """Checks that each is of this match. A last game that was cut off is then removed, to be replayed."""
        data = self._file.read()
        whole, number = len(data), 0
        last = data.rfind(b"\n\n[") + 2 if b"\n\n[" in data else 0
        if not _GAME_END.search(data[-64:]) and _FIRST_LINE.startswith(data[last : last + len(_FIRST_LINE)]):
            whole = last
        stored_part = BytesIO(data[:whole])
        stored_part.name = str(self._path)
        for number, game in enumerate(read_pgn(stored_part), 1):
            version, seed, stored = (*game.tags.get(TAG, "").split(), "", "", "")[:3]
            if version.isdigit() and version != FORMAT:
                raise ValueError(f"{self._path} has format {version}, which needs a newer Coachwhip")
            if stored != settings or not seed.isdigit() or not game.tags.get("Round", "").isdigit():
                raise ValueError(
                    f"{self._path}: game {number} is not from a match with these players and settings"
                )
            if game.illegal or game.recorded == "*":
                raise ValueError(f"{self._path}: game {number} is damaged")
            self.seed = int(seed)
            yield game
        if not number and data[:whole].strip():
            raise ValueError(f"{self._path} is not the PGN of a match")
        self._file.truncate(whole)
        if whole and not data[:whole].endswith(b"\n"):
            self._file.write(b"\n\n")

    def append(self, game: Game) -> None:
        self._file.write(write_pgn(game).encode(errors="replace"))
        self._file.flush()
        if time.monotonic() - self._synced > SYNC_SECONDS and self._path.is_file():
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()


@contextmanager
def open_archive(path: Path, resume: bool) -> Iterator[Archive]:
    with exclusively(path) as file:
        if resume and not path.is_file():
            raise ValueError(f"{path} is not a file, so there is nothing to resume")
        if not resume and path.stat().st_size:
            raise ValueError(
                f"{path} already exists: add --resume to carry on with it, or choose another name"
            )
        yield Archive(file, path)

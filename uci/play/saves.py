"""Saved games: PGN, with tags of our own for who plays and how the game ended."""

import os
import time
from itertools import islice
from pathlib import Path

import platformdirs

from coachwhip.engine import Game, Position, write_pgn
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.games.game import Verdict
from coachwhip.engine.games.notes import read_time, write_time
from coachwhip.engine.games.pgn import complaint, one_line
from coachwhip.engine.games.positions import read_games
from coachwhip.engine.runtime.files import replacing
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.seats import HUMAN, seat_for

FORMAT = "1"
MAX_GAMES_LISTED = 1000
MAX_FILES_LISTED = 200


def _home() -> Path:
    return Path(os.environ.get("COACHWHIP_HOME") or platformdirs.user_data_dir("coachwhip", False))


def games_folder() -> Path:
    return _home() / "games"


def attempts_path() -> Path:
    return _home() / "drills.txt"


def new_path(prefix: str) -> Path:
    """Each game gets its own file, so a new game or a second window never costs an old one."""
    return games_folder() / f"{prefix}-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.pgn"


def is_autosave(path: Path) -> bool:
    return path.name.startswith("autosave-") and path.parent == games_folder()


def saved_files() -> list[Path]:
    """The newest first."""
    return sorted(games_folder().glob("*.pgn"), key=lambda path: -path.lstat().st_mtime_ns)[:MAX_FILES_LISTED]


def as_pgn(live: LiveGame) -> str:
    game = live.game
    game.tags = {"Event": "Casual game", "Date": time.strftime("%Y.%m.%d")} | game.tags
    game.tags |= {"CoachwhipSave": FORMAT, "PlyCount": str(game.plies)}
    game.tags["TimeControl"] = str(live.control or "-")
    for color in (True, False):
        side, seat = COLOR_NAMES[color], live.seats[color]
        game.tags |= {side: seat.name, f"{side}Player": seat.who}
        if live.control:
            game.tags[f"{side}Clock"] = write_time(live.time_left(color))
    game.tags.pop("Ending", None)
    if game.ruling:
        game.tags["Ending"] = f"{game.ruling.termination} {game.ruling.explanation}"
    return write_pgn(game)


def save(live: LiveGame, path: Path) -> None:
    if path.parent == games_folder():
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(as_pgn(live).encode(errors="replace"))


def games_in(path: Path) -> list[Game]:
    games = list(islice(read_games(path), MAX_GAMES_LISTED))
    if not games:
        raise ValueError(f"there is no game in {path}")
    return games


def restore(game: Game, path: Path, number: int = 1) -> LiveGame:
    """Any PGN game will do: without our tags, two people play on."""
    tags, ours = game.tags, "CoachwhipSave" in game.tags
    if game.illegal:
        raise ValueError(f"the file is damaged: {complaint(str(path), number, game)}")
    if ours and tags["CoachwhipSave"] != FORMAT:
        raise ValueError(f"{path} needs a newer Coachwhip")
    is_empty = "FEN" not in tags and game.position == Position()
    if tags.get("PlyCount") != str(game.plies) if ours else is_empty:
        raise ValueError(f"{path} is damaged or cut off: its moves are missing")
    try:
        seats = [
            seat_for(
                tags.get(f"{side}Player", HUMAN) if ours else HUMAN,
                bool(color),
                one_line(tags.get(side, "").strip("?")),
            )
            for color, side in enumerate(COLOR_NAMES)
        ]
        control = (
            parse_time_control(tags["TimeControl"]) if ours and tags.get("TimeControl", "-") != "-" else None
        )
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if "Ending" in tags and game.recorded != "*":
        game.ruling = Verdict(game.recorded, *one_line(tags["Ending"]).partition(" ")[::2])
    live = LiveGame(game, seats, control)
    left = read_time(tags.get(f"{COLOR_NAMES[game.position.turn]}Clock", ""))
    if control and left is not None:
        live.spent = live.clock(game.position.turn).left - left
    return live


def first_game(path: Path) -> LiveGame:
    return restore(games_in(path)[0], path)


def title_of(game: Game) -> str:
    result = game.verdict().result
    state = f"move {game.position.fullmove_number}" if result == "*" else result
    return one_line(f"{game.tags.get('White', '?')} - {game.tags.get('Black', '?')}, {state}")


def label_of(path: Path) -> str:
    """When a file was saved, and what it holds."""
    try:
        title = title_of(first_game(path).game)
    except (ValueError, OSError):
        title = f"{path.name} (damaged)"
    return f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(path.lstat().st_mtime))}  {title}"


def typed_path(name: str) -> Path:
    """With .pgn added, unless the name has an ending or is that of a file."""
    path = os.path.abspath(os.path.expanduser(name.strip("\"'")))
    return Path(path if os.path.splitext(path)[1] or os.path.exists(path) else f"{path}.pgn")

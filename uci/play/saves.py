"""Saved games: PGN, with tags of our own for who plays and how the game ended."""

import os
import time
from itertools import islice
from pathlib import Path

import platformdirs

from coachwhip.engine import Game, read_pgn, write_pgn
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.games.game import Verdict
from coachwhip.engine.games.pgn import complaint, one_line
from coachwhip.engine.runtime.files import replacing
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.play.livegame import LiveGame, read_time, write_time
from coachwhip.uci.play.seats import HUMAN, seat_for

FORMAT = "1"
MAX_GAMES_LISTED = 1000


def games_folder() -> Path:
    return Path(os.environ.get("COACHWHIP_HOME") or platformdirs.user_data_dir("coachwhip", False)) / "games"


def new_path(prefix: str) -> Path:
    """Each game gets its own file, so a new game or a second window never costs an old one."""
    return games_folder() / f"{prefix}-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.pgn"


def is_autosave(path: Path) -> bool:
    return path.name.startswith("autosave-") and path.parent == games_folder()


def saved_files() -> list[Path]:
    """The newest first."""
    return sorted(games_folder().glob("*.pgn"), key=lambda path: -path.lstat().st_mtime_ns)


def save(live: LiveGame, path: Path) -> None:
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
    if path.parent == games_folder():
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(write_pgn(game).encode(errors="replace"))


def games_in(path: Path) -> list[Game]:
    games = list(islice(read_pgn(path), MAX_GAMES_LISTED))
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
    if (ours and tags.get("PlyCount") != str(game.plies)) or not (ours or game.plies or "FEN" in tags):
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


def title_of(game: Game) -> str:
    result = game.verdict().result
    state = f"move {game.position.fullmove_number}" if result == "*" else result
    return one_line(f"{game.tags.get('White', '?')} - {game.tags.get('Black', '?')}, {state}")


def typed_path(name: str) -> Path:
    """With .pgn added, unless the name has an ending or is that of a file."""
    path = os.path.abspath(os.path.expanduser(name))
    return Path(path if os.path.splitext(path)[1] or os.path.exists(path) else f"{path}.pgn")

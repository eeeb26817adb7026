"""The record of which puzzles were failed.

It is text: its name and version, then a line for each attempt, with `solved` or `failed` and the puzzle's
position as in EPD. It is only added to, so two windows cannot spoil it. A puzzle's last line counts.
"""

from pathlib import Path

from coachwhip.engine import Position
from coachwhip.engine.runtime.reading import numbered_lines, text_chunks

NAME, VERSION = "coachwhip-drills", "1"


def key_of(position: Position) -> str:
    return position.fen().rsplit(" ", 2)[0]


def read_attempts(path: Path) -> dict[str, bool]:
    """Whether each puzzle was solved, by its key. A line that a crash cut off matches no puzzle."""
    solved = {}
    for number, line in numbered_lines(text_chunks(path), str(path)) if path.is_file() else ():
        word, _, rest = line.partition(" ")
        if word == NAME and rest != VERSION:
            raise ValueError(f"{path}:{number}: this version needs a newer Coachwhip")
        if word in ("solved", "failed"):
            solved[rest] = word == "solved"
    return solved


def note_attempt(path: Path, position: Position, solved: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        head = "" if file.tell() else f"{NAME} {VERSION}\n"
        file.write(f"{head}{'solved' if solved else 'failed'} {key_of(position)}\n")

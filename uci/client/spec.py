"""Reads the word that names a player: what plays, then any `Name=Value` options."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from coachwhip.uci.syntax.words import words_with_ends

DEBIAN_GAMES = "/usr/games"  # where Debian puts engines; root's PATH lacks it


class Spec(NamedTuple):
    words: tuple[str, ...]  # a built-in's name, a file, or a command line
    options: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        program = "Coachwhip" if self.words == ("self",) else Path(self.words[0]).stem
        return " ".join([program, *(f"{name}={value}" for name, value in self.options)])


def parse_spec(text: str) -> Spec:
    """An existing path is taken whole, backslashes are literal, and quotes group words."""
    if os.path.isfile(text):
        return Spec((text,))
    found = list(words_with_ends(text))
    if not found:
        raise ValueError("a player's name is empty")
    words = [word for word, _ in found]
    for count in range(len(found), 0, -1):
        if os.path.isfile(path := text[: found[count - 1][1]].strip()):
            words[:count] = [path]
            break
    options: list[tuple[str, str]] = []
    while len(words) > 1 and "=" in words[-1] and not words[-1].startswith("-"):
        name, _, value = words.pop().partition("=")
        options.insert(0, (name, value))
    return Spec(tuple(words), tuple(options))


def find_program(name: str) -> str:
    if os.path.isfile(name):
        return os.path.abspath(name)
    found = shutil.which(name) or shutil.which(name, path=DEBIAN_GAMES)
    if not found:
        raise ValueError(f"there is no file or program {name!r}")
    return found

"""Reads the word that names a player: what plays, then any `Name=Value` options; and finds its program."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from coachwhip.uci.client.process import own_command
from coachwhip.uci.syntax.words import words_with_ends

DEBIAN_GAMES = "/usr/games"  # where Debian puts engines; root's PATH lacks it
_INTERPRETER = re.compile(r"(python|pypy)\d*|py|java|node|dotnet|mono|wine|(ba)?sh", re.IGNORECASE)


class Spec(NamedTuple):
    words: tuple[str, ...]  # a built-in's name, a file, or a command line
    options: tuple[tuple[str, str], ...] = ()
    title: str = ""  # a name that it has been given

    @property
    def name(self) -> str:
        """All that can be told without asking the player: its file's name, and its options."""
        stems = [Path(word).stem for word in self.words if not word.startswith("-")]
        program = next((stem for stem in stems if not _INTERPRETER.fullmatch(stem)), Path(self.words[0]).stem)
        return self.title or self.named("Coachwhip" if self.words == ("self",) else program)

    def named(self, program: str) -> str:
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


def _runs_by_itself(script: str) -> bool:
    with open(script, "rb") as file:
        return sys.platform != "win32" and os.access(script, os.X_OK) and file.read(2) == b"#!"


def command_of(spec: Spec) -> list[str]:
    """What starts an engine. A Python file gets our interpreter, unless it names its own."""
    if spec.words == ("self",):
        return own_command()
    command = [find_program(spec.words[0]), *spec.words[1:]]
    if not command[0].lower().endswith(".py") or _runs_by_itself(command[0]):
        return command
    if getattr(sys, "frozen", False):  # it holds only the modules that we need
        return [find_program("python" if sys.platform == "win32" else "python3"), *command]
    return [sys.executable, *command]

"""Reads what an engine prints: its greeting and its `info` lines."""

import re
from itertools import takewhile
from typing import NamedTuple

MAX_NAME = 80
_NAME = re.compile(r"^[ \t]*id[ \t]+name[ \t]+(\S.*)", re.MULTILINE)
_OPTION = re.compile(r"option name (.+?) type (.*)")
_STRING = re.compile(r"\sstring\s")
_SCORE = re.compile(r"\sscore\s+(?:(?:lower|upper)bound\s+)?(cp|mate)\s+([-+]?\d{1,18})(?!\d)", re.ASCII)
_DEPTH = re.compile(r"\sdepth\s+(\d{1,9})", re.ASCII)
_LATER_RANK = re.compile(r"\smultipv\s+(?![01]\b)\d")
_MOVE = re.compile("[a-h][1-8][a-h][1-8][nbrqNBRQ]?")


class Greeting(NamedTuple):
    name: str  # empty if the engine gave none
    options: dict[str, str]  # for each name, all that follows `type`


class Info(NamedTuple):
    score: int  # centipawns, or moves if `is_mate`
    is_mate: bool
    depth: int
    moves: list[str]


def read_greeting(output: str) -> Greeting:
    name = " ".join(found[1].split())[:MAX_NAME] if (found := _NAME.search(output)) else ""
    options = (_OPTION.match(" ".join(line.split())) for line in output.split("\n"))
    return Greeting(name, {option[1]: option[2] for option in options if option})


def _fields(line: str) -> str:
    """An `info` line without its free text. Of any other line, nothing."""
    return _STRING.split(line, 1)[0] if line.split(None, 1)[:1] == ["info"] else ""


def last_lines(output: str) -> list[Info]:
    """The last score that a search printed for each of its lines, the best first.

    Fields come in any order, and a depth holds until the next.
    """
    found: list[Info] = []
    lines = map(_fields, reversed(output.split("\n")))
    for line in lines:
        if not (score := _SCORE.search(line)):
            continue
        is_best, words = not _LATER_RANK.search(line), line.split()
        depth = _DEPTH.search(line) or (is_best and next(filter(None, map(_DEPTH.search, lines)), None))
        moves = list(takewhile(_MOVE.fullmatch, words[words.index("pv") + 1 :])) if "pv" in words else []
        found.append(Info(int(score[2]), score[1] == "mate", int(depth[1]) if depth else 0, moves))
        if is_best:
            break
    return found[::-1]

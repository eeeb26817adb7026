"""The UCI options: how each is declared, and how its value is read."""

import re
from typing import Any, Literal, NamedTuple

from coachwhip.engine.runtime.memory import MAX_HASH_MB
from coachwhip.engine.search.engine import DEFAULT_HASH_MB, DEFAULT_OVERHEAD, MAX_LINES
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.engine.search.limits import MAX_THREADS
from coachwhip.engine.search.tuning import TUNABLE_OPTIONS


class Option(NamedTuple):
    """No name may hold one of the words `name type default min max var`: Cute Chess splits at them."""

    name: str
    kind: Literal["spin", "check", "string", "combo", "button"]
    default: Any = None
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()

    def declaration(self) -> str:
        details = {
            "spin": f" default {self.default} min {self.least} max {self.most}",
            "check": f" default {str(self.default).lower()}",
            "string": f" default {self.default or '<empty>'}",
            "combo": f" default {self.default}" + "".join(f" var {choice}" for choice in self.choices),
            "button": "",
        }
        return f"option name {self.name} type {self.kind}{details[self.kind]}"

    def read(self, text: str) -> Any:
        if self.kind == "spin":
            if re.fullmatch("[-+]?[0-9]+", text) and self.least <= int(text[:30]) <= self.most:
                return int(text[:30])
            wanted = f"a whole number from {self.least} to {self.most}"
        elif self.kind in ("check", "combo"):
            choices = self.choices or ("true", "false")
            if text.lower() in choices:
                return text.lower() if self.choices else text.lower() == "true"
            wanted = " or ".join(choices)
        else:
            return "" if text == "<empty>" else text
        raise ValueError(f"{self.name} must be {wanted}, not {text[:40]!r}")


OPTIONS = (
    Option("Hash", "spin", DEFAULT_HASH_MB, 1, MAX_HASH_MB),
    Option("Threads", "spin", 1, 1, MAX_THREADS),
    Option("Clear Hash", "button"),
    Option("Move Overhead", "spin", round(1000 * DEFAULT_OVERHEAD), 0, 10_000),
    Option("Ponder", "check", False),
    Option("MultiPV", "spin", 1, 1, MAX_LINES),
    Option("UCI_Chess960", "check", False),
    Option("UCI_ShowWDL", "check", False),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", 1500, MIN_ELO, MAX_ELO),
    Option("OwnBook", "check", False),
    Option("BookFile", "string", ""),
    Option("SyzygyPath", "string", ""),
    Option("EvalFile", "string", ""),
    Option("Debug Log File", "string", ""),
    Option("RookBishop Rounds", "spin", 15, 1, 1000),
    Option("RookBishop Rook", "string", "h1"),
    Option("RookBishop Bishop", "string", "c3"),
    Option("RookBishop Games", "spin", 1, 0, 1_000_000_000),
    Option("RookBishop Seed", "spin", 0, 0, 2**31 - 1),
    Option("RookBishop Rule", "combo", "landing", choices=("landing", "sight", "survival")),
    Option("Run RookBishop", "button"),
    Option("Placements Rows", "spin", 7, 1, 32),
    Option("Placements Columns", "spin", 7, 1, 32),
    Option("Placements Pieces", "string", "KKQQBBN"),
    Option("Placements Limit", "spin", 3, 0, 1_000_000),
    Option("Run Placements", "button"),
    *(
        Option(name, "spin", default, least, most)
        for name, default, least, most, _ in TUNABLE_OPTIONS.values()
    ),
)
_BY_NAME = {option.name.lower(): option for option in OPTIONS}


def find_option(name: str) -> Option:
    if name.lower() not in _BY_NAME:
        raise ValueError(f"there is no option {name[:60]!r}")
    return _BY_NAME[name.lower()]

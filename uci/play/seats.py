"""Who plays a side: a person, a level of the engine, or any player of a match."""

from typing import NamedTuple

from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.uci.cli.text import inert_line
from coachwhip.uci.client.levels import is_level, level_player
from coachwhip.uci.client.spec import Spec, parse_spec

HUMAN = "human"


class Seat(NamedTuple):
    who: str  # as after --white
    name: str

    @property
    def is_human(self) -> bool:
        return self.who == HUMAN

    @property
    def runs_a_program(self) -> bool:
        """Whether it starts something other than Coachwhip, which a file alone must not make us do."""
        return not (self.is_human or is_level(self.who) or self.who in ("self", "random", "greedy"))


def player_of(who: str) -> tuple[Spec, str]:
    """With its name."""
    return level_player(who) or (spec := parse_spec(who), spec.name)


def seat_for(who: str, color: bool, name: str = "") -> Seat:
    usual = COLOR_NAMES[color] if who == HUMAN else player_of(who)[1]
    return Seat(who, inert_line(name.strip() or usual))

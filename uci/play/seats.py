"""Who plays a side: a person, a level of the engine, or any player of a match."""

from typing import NamedTuple

from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.uci.client.spec import Spec, parse_spec

HUMAN = "human"
LEVEL_ELOS = {"medium": 1200, "hard": 1800}
LEVELS = ("easy", *LEVEL_ELOS, "max")


class Seat(NamedTuple):
    who: str  # as after --white
    name: str

    @property
    def is_human(self) -> bool:
        return self.who == HUMAN

    @property
    def runs_a_program(self) -> bool:
        """Whether it starts something other than Coachwhip, which a file alone must not make us do."""
        return not (self.is_human or _is_level(self.who) or self.who in ("self", "random", "greedy"))


def _is_level(who: str) -> bool:
    return who in LEVELS or (who.isascii() and who.isdigit())


def spec_of(who: str) -> Spec:
    if not _is_level(who):
        return parse_spec(who)
    if who in ("easy", "max"):
        return Spec(("greedy" if who == "easy" else "self",))
    elo = LEVEL_ELOS.get(who) or int(who[:9])
    if not MIN_ELO <= elo <= MAX_ELO:
        raise ValueError(f"an Elo must be from {MIN_ELO} to {MAX_ELO}, not {who[:20]}")
    return Spec(("self",), (("UCI_LimitStrength", "true"), ("UCI_Elo", str(elo))))


def seat_for(who: str, color: bool, name: str = "") -> Seat:
    if who == HUMAN:
        return Seat(who, name.strip() or ("White" if color else "Black"))
    spec = spec_of(who)
    return Seat(who, name.strip() or (f"Coachwhip ({who})" if _is_level(who) else spec.name))

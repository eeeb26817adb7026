"""Coachwhip's levels as players: `easy`, `medium`, `hard`, `max`, or a rating."""

from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.uci.client.spec import Spec

LEVEL_ELOS = {"medium": 1200, "hard": 1800}
LEVELS = ("easy", *LEVEL_ELOS, "max")


def is_level(word: str) -> bool:
    return word in LEVELS or (word.isascii() and word.isdigit())


def elo_of_level(word: str) -> int | None:
    """None for a player that has no rating."""
    return LEVEL_ELOS.get(word) or (int(word[:9]) if is_level(word) and word not in LEVELS else None)


def level_player(word: str) -> tuple[Spec, str] | None:
    """The player of a level and its name, or None if `word` is no level."""
    if not is_level(word):
        return None
    elo = elo_of_level(word)
    if elo is None:
        spec = Spec(("greedy" if word == "easy" else "self",))
    elif MIN_ELO <= elo <= MAX_ELO:
        spec = Spec(("self",), (("UCI_LimitStrength", "true"), ("UCI_Elo", str(elo))))
    else:
        raise ValueError(f"an Elo must be from {MIN_ELO} to {MAX_ELO}, not {word[:20]}")
    return spec, f"Coachwhip ({word})"

"""Keeps a match's score, and writes it for people and as JSON."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from coachwhip.uci.match.ratings import SPRT_BOUND, elo_with_error, log_likelihood_ratio

HALF_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}


class Result(NamedTuple):
    number: int
    white: int
    black: int
    half_points: int  # White's
    fingerprint: int  # equal for identical games
    offender: int | None = None  # a player's index
    reason: str = ""


def describe_elo(elo: float | None, error: float | None) -> str:
    return "unknown" if elo is None else f"{elo:+z.1f} ± {'unknown' if error is None else f'{error:.1f}'}"


class Standings:
    """With `sprt`, games count in their order and up to the pair that decides, however they finish."""

    def __init__(self, names: list[str], sprt: tuple[float, float] | None = None) -> None:
        self.names, self.sprt = names, sprt
        self.results: dict[int, Result] = {}
        self.llr = 0.0
        self._early: dict[int, Result] = {}
        self._games: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])  # losses first
        self._pairs = [[0] * 5 for _ in names]

    @property
    def decided(self) -> bool:
        return abs(self.llr) >= SPRT_BOUND

    def add(self, result: Result) -> None:
        if not self.sprt:
            self._count(result)
            return
        self._early[result.number] = result
        while not self.decided and len(self.results) + 1 in self._early:
            self._count(self._early.pop(len(self.results) + 1))
            if len(self.results) % 2 == 0:
                self.llr = log_likelihood_ratio(self._pairs[0], *self.sprt)

    def _count(self, result: Result) -> None:
        self.results[result.number] = result
        self._games[result.white, result.black][result.half_points] += 1
        self._games[result.black, result.white][2 - result.half_points] += 1
        twin = self.results.get(result.number + (1 if result.number % 2 else -1))
        if twin and (twin.black, twin.white) == (result.white, result.black):
            self._pairs[result.white][result.half_points + 2 - twin.half_points] += 1
            self._pairs[result.black][twin.half_points + 2 - result.half_points] += 1

    def record(self, player: int) -> dict[str, Any]:
        against = [self._games[player, other] for other in range(len(self.names))]
        losses, draws, wins = games = [sum(column) for column in zip(*against, strict=True)]
        # Pairs give the truer error, and with no game left over, the same Elo.
        pairs = self._pairs[player]
        elo, error = elo_with_error(games)[0], elo_with_error(pairs if sum(pairs) > 1 else games)[1]
        return {
            "games": sum(games),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "elo": elo,
            "elo_error": error,
        }

    def _points(self, player: int, opponents: range) -> float:
        return sum(self._games[player, other][2] + self._games[player, other][1] / 2 for other in opponents)

    def _ranking(self) -> list[tuple[int, float]]:
        everyone = range(len(self.names))
        return sorted(
            ((player, self._points(player, everyone)) for player in everyone), key=lambda row: -row[1]
        )

    def _repeats(self) -> int:
        return len(self.results) - len({result.fingerprint for result in self.results.values()})

    def _sprt_verdict(self) -> str | None:
        return ("H1" if self.llr > 0 else "H0") if self.decided else None

    def score_line(self) -> str:
        first = self.record(0)
        line = "+{wins} ={draws} -{losses}, Elo ".format(**first) + describe_elo(
            first["elo"], first["elo_error"]
        )
        return f"{line}, LLR {self.llr:+z.2f} of ±{SPRT_BOUND:.2f}" if self.sprt else line

    def as_json(self) -> dict[str, Any]:
        forfeits = [
            {"game": number, "player": self.names[result.offender], "reason": result.reason}
            for number, result in sorted(self.results.items())
            if result.offender is not None
        ]
        return self.record(0) | {
            "forfeits": forfeits,
            "pairs": self._pairs[0],
            "repeated_games": self._repeats(),
            "sprt": self.sprt and {"llr": self.llr, "bound": SPRT_BOUND, "accepted": self._sprt_verdict()},
            "standings": [
                {"player": self.names[player], "points": points} | self.record(player)
                for player, points in self._ranking()
            ],
        }

    def _crosstable(self) -> list[str]:
        ranking = self._ranking()
        rows = [["#", "Player", "Points", "Games", "Elo", *(str(place + 1) for place in range(len(ranking)))]]
        for place, (player, points) in enumerate(ranking, 1):
            record = self.record(player)
            cells = [
                "-" if other == player else f"{self._points(player, range(other, other + 1)):g}"
                for other, _ in ranking
            ]
            elo = describe_elo(record["elo"], record["elo_error"])
            rows.append([str(place), self.names[player], f"{points:g}", str(record["games"]), elo, *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            "  ".join(
                cell.ljust(widths[1]) if at == 1 else cell.rjust(widths[at]) for at, cell in enumerate(row)
            )
            for row in rows
        ]

    def summary(self) -> str:
        lines = (
            self._crosstable() if len(self.names) > 2 else [f"{' - '.join(self.names)}: {self.score_line()}"]
        )
        if self.sprt:
            accepted = {
                "H0": f"H0 accepted (Elo {self.sprt[0]:g})",
                "H1": f"H1 accepted (Elo {self.sprt[1]:g})",
            }
            lines.append(f"SPRT: {accepted.get(self._sprt_verdict() or '', 'undecided')}")
        forfeits = Counter((result.offender, result.reason) for result in self.results.values())
        lines += [
            f"Forfeits by {self.names[who]}, {why}: {count}"
            for (who, why), count in forfeits.items()
            if who is not None
        ]
        if repeats := self._repeats():
            lines.append(
                f"Warning: identical games narrow the error bars ({repeats} repeated). Try --openings."
            )
        return "\n".join(lines)

"""Opens a game from a file, asking the person what only they can decide."""

from collections.abc import Callable
from pathlib import Path

from coachwhip.uci.play import saves
from coachwhip.uci.play.desks.desk import Answered
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.seats import HUMAN

Reseat = Callable[[LiveGame], list[bool]]  # changes a game as the command line asks; gives the sides it named


def load(
    path: Path,
    ask: Callable[[str, list[str], Answered], object],
    then: Callable[[LiveGame], object],
    fail: Callable[[Exception], object],
    reseat: Reseat | None = None,
) -> None:
    """Calls `then` or `fail`, or neither if the person backs out."""

    def vet(live: LiveGame, doubtful: list[bool]) -> None:
        if not doubtful:
            then(live)
            return
        color, seat = doubtful[0], live.seats[doubtful[0]]

        def answered(answer: int | None) -> None:
            if answer != 1:
                live.seats[color] = seat._replace(who=HUMAN)
            vet(live, doubtful[1:])

        question = f"The file asks to run this program as a player:\n{seat.who}"
        ask(question, ["Play that side by hand", "Run it"], answered)

    def chosen(index: int | None) -> None:
        if index is None:
            return
        try:
            live = saves.restore(games[index], path, index + 1)
        except ValueError as error:
            fail(error)
            return
        named = reseat(live) if reseat else []
        vet(
            live,
            [color for color in (False, True) if live.seats[color].runs_a_program and color not in named],
        )

    try:
        games = saves.games_in(path)
    except (ValueError, OSError) as error:
        fail(error)
        return
    if len(games) == 1:
        chosen(0)
    else:
        ask("Which game?", list(map(saves.title_of, games)), chosen)

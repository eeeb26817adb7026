"""Puzzles at a desk. One that is failed comes back, until it is solved with no slip and no help."""

from collections import deque

from coachwhip.engine import Game, Move
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.rules.explain import name_piece
from coachwhip.uci.cli.output import describe
from coachwhip.uci.play import saves
from coachwhip.uci.play.attempts import note_attempt
from coachwhip.uci.play.desks.desk import Action, Desk, Front
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.puzzles import Puzzle
from coachwhip.uci.play.seats import HUMAN, seat_for
from coachwhip.uci.play.speech import answer_about

PUZZLES_BETWEEN = 3  # before a failed one comes back


def _board_for(puzzle: Puzzle) -> LiveGame:
    names = {puzzle.start.turn: "You", not puzzle.start.turn: "Opponent"}
    return LiveGame(Game(puzzle.start.copy()), [seat_for(HUMAN, side, names[side]) for side in (False, True)])


class Drill(Desk):
    HELP = """\
hint, solution    name the piece to move; show the answer
next              go on to the next puzzle
back, forward     step through the moves; so do start and end
moves, fen        show the moves; the position
A puzzle comes back after a wrong move, a hint or the solution, and it comes
first in your next drill."""

    def __init__(self, puzzles: list[Puzzle], complaints: list[str]) -> None:
        self._count, self._complaints = len(puzzles), complaints
        self._waiting = deque(enumerate(puzzles, 1))
        self._first_attempts: dict[int, bool] = {}  # whether it was solved, by the puzzle's number
        self._number, self._puzzle = self._waiting.popleft()
        self._is_failed = self._is_over = False
        super().__init__(_board_for(self._puzzle))

    @property
    def near_side(self) -> bool:
        return self._puzzle.start.turn

    @property
    def own_side(self) -> bool:
        return self.near_side

    @property
    def is_over(self) -> bool:
        return self._is_over

    @property
    def takes_moves(self) -> bool:
        return not (self._is_over or self.view.is_aside)

    def open(self, front: Front) -> None:
        self.front = front
        skipped = self._complaints and f"\nLeft out: {len(self._complaints)}, as in {self._complaints[0]}"
        self._pose(skipped or "")

    def why_no_move(self) -> str:
        return self.status() if self._is_over else "you are looking back: type end first"

    def status(self) -> str:
        if self._is_over and not self._waiting:
            solved = sum(self._first_attempts.values())
            return f"The drill is over. You solved {solved} of {self._count} at the first attempt."
        again = ", again" * (self._first_attempts.get(self._number) is False and not self._is_failed)
        state = "type next" if self._is_over else f"{COLOR_NAMES[self.near_side]} to move"
        return f"Puzzle {self._number} of {self._count}{again * (not self._is_over)}: {state}."

    def reminder(self) -> str:
        return "help · hint · solution · next · back · forward · flip · menu · quit"

    def commands(self) -> dict[str, Action]:
        commands = {"hint": self._hint, "solution": self._solve, "resign": self._solve, "next": self._next}
        return super().commands() | commands | ({"": self._next} if self._is_over else {})

    def _pose(self, remark: str = "") -> None:
        self.front.narrate(f"{self.status()}\n{answer_about(self._puzzle.start, '', self.near_side)}")
        self.front.tell((self._puzzle.task or "Find the best move.") + remark)
        self.front.redraw()

    def _next(self) -> None:
        if self._waiting:
            self._number, self._puzzle = self._waiting.popleft()
            self._is_failed = self._is_over = False
            self.advice.call_off()
            self.set_up(_board_for(self._puzzle))
            self._pose()
        else:
            self._is_over = True
            self.front.tell(self.status())
            self.front.redraw()

    def _note(self, solved: bool) -> str:
        """Returns a remark if the record cannot be written."""
        if self._number not in self._first_attempts:
            self._first_attempts[self._number] = solved
            try:
                note_attempt(saves.attempts_path(), self._puzzle.start, solved)
            except OSError as error:
                return f" (Not recorded: {describe(error)})"
        return ""

    def _fail(self) -> str:
        if not self._is_failed:
            self._is_failed = True
            self._waiting.insert(PUZZLES_BETWEEN, (self._number, self._puzzle))
        return self._note(False)

    def _rest(self) -> list[Move]:
        return self._puzzle.solution[self.live.game.plies :]

    def _finish(self, verdict: str) -> None:
        self._is_over = True
        self.front.tell(f"{verdict} {self._puzzle.explanation}".strip())
        self.front.narrate(self.status())
        self.front.redraw()

    def make(self, move: Move) -> None:
        game, rest, after = self.live.game, self._rest(), self.view.position
        name = self.front.name_move(after, move)
        after.push(move)
        if move not in (rest[0], *self._puzzle.also_right) and not after.is_checkmate():
            self.front.tell(f"not {name}. Try again, or type hint or solution.{self._fail()}")
            self.front.redraw()
            return
        game.push(move)
        reply = ""
        if rest[1:] and not after.is_checkmate():
            reply = f" The reply is {self.front.name_move(after, rest[1])}."
            game.push(rest[1])
        if reply and rest[2:]:
            self.front.tell(f"Right.{reply} Go on.")
            self.front.redraw()
        else:
            self._finish(f"Solved{', and it will come back' * self._is_failed}.{reply}{self._note(True)}")

    def _hint(self) -> None:
        if not self.takes_moves:
            self.front.tell(self.why_no_move())
            return
        origin, theme = self._rest()[0].from_square, self._puzzle.theme
        self.selection.selected, self.selection.cursor = None, origin
        piece = name_piece(self.live.game.position, origin)
        self.front.tell(f"Move {piece}.{f' The theme is: {theme}.' * bool(theme)}{self._fail()}")
        self.front.redraw()

    def _solve(self) -> None:
        unrecorded = "" if self._is_over else self._fail()
        self.live.go_back_to(0)
        self.live.game.add_line(self._puzzle.solution)
        self.view.go_to(None)
        self._finish(
            f"The solution is {self._puzzle.start.variation_san(self._puzzle.solution)}.{unrecorded}"
        )

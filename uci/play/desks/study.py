"""The review at a desk: its mistakes one by one, and what a move tried in their place is worth."""

from copy import deepcopy
from functools import partial

from coachwhip.engine import Line, Move
from coachwhip.engine.review.analysis import review_game
from coachwhip.engine.review.result import Review, ReviewedMove
from coachwhip.engine.review.scores import score_text, verdict_on
from coachwhip.uci.play.computer import Errands
from coachwhip.uci.play.desks.desk import Desk

PLIES_FOLLOWED = 6


def mistakes_in(review: Review | None) -> list[ReviewedMove]:
    return [seen for seen in review.moves if seen.verdict] if review else []


def _with_article(verdict: str | None) -> str:
    return f"{'an' if verdict == 'inaccuracy' else 'a'} {verdict}"


class Study:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.review: Review | None = None
        self.work = Errands(desk.soon)

    @property
    def mistake(self) -> ReviewedMove | None:
        """The one that was made where the board now stands, or where the line tried begins."""
        return next(
            (seen for seen in mistakes_in(self.review) if seen.ply - 1 == self._desk.view.plies), None
        )

    def forget(self) -> None:
        self.work.call_off()
        self.review = None

    def start(self, *, quietly: bool = False) -> None:
        """`quietly`, it leaves the board and the message alone."""
        desk, game = self._desk, deepcopy(self._desk.live.game)
        if not game.plies:
            desk.front.tell("there is no move to review yet")
        elif self.review and len(self.review.moves) == game.plies:
            self._present(self.review)
        else:
            self.forget()
            self.work.start(
                lambda stop: review_game(game, stop=stop), self._keep if quietly else self._present
            )
            if not quietly:
                desk.front.tell("reviewing the game...")
            desk.front.redraw()

    def _keep(self, review: Review) -> None:
        self.review = review
        self._desk.front.redraw()

    def _present(self, review: Review) -> None:
        self.review, desk = review, self._desk
        for color, side in ((True, review.white), (False, review.black)):
            if side.accuracy is not None:
                desk.front.narrate(
                    f"{desk.live.seats[color].name}: accuracy {side.accuracy:.0f} percent; "
                    f"inaccuracies {side.inaccuracies}, mistakes {side.mistakes}, blunders {side.blunders}."
                )
        self._go_to_first(mistakes_in(review))

    def jump(self, step: int) -> None:
        """To the position before the next or the previous mistake, round and round."""
        mistakes, view = mistakes_in(self.review)[::step], self._desk.view
        onward = [seen for seen in mistakes if step * (seen.ply - 1 - view.plies) > 0]
        self._go_to_first(onward or mistakes)

    def _go_to_first(self, mistakes: list[ReviewedMove]) -> None:
        if mistakes:
            self._desk.go_to(mistakes[0].ply - 1)
        else:
            self._desk.front.tell("the review finds no mistakes")
            self._desk.front.redraw()

    def remark(self) -> str:
        seen = self.mistake
        if seen is None or self._desk.view.tried:
            return ""
        name = self._desk.live.seats[seen.position.turn].name
        return f"{name} played {seen.label}, {_with_article(seen.verdict)} ({seen.swing}). {seen.advice()}"

    def marks(self) -> dict[int, str]:
        seen = self.mistake
        if seen is None or self._desk.view.tried:
            return {}
        moves = {"mistake": seen.move, "better": seen.best_moves[0]}
        return {square: mark for mark, move in moves.items() for square in (move.from_square, move.to_square)}

    def show_line(self, *, better: bool) -> None:
        """Makes the better move, or the one played, with the line that follows it ready to step through."""
        desk, seen = self._desk, self.mistake
        if seen is None:
            desk.front.tell(f"type {'next to go to a mistake' if self.review else 'review'} first")
            return
        line = seen.best_moves if better else (seen.move, *seen.refutation_moves)
        desk.view.go_to(seen.ply - 1)
        desk.view.try_line(line)
        desk.looked_elsewhere()
        onward = " Type forward to follow it." * (len(line) > 1)
        desk.front.tell(
            f"The {'better line' if better else 'trouble'} is {seen.position.variation_san(line)}.{onward}"
        )

    def try_move(self, move: Move) -> None:
        desk, view = self._desk, self._desk.view
        if not view.tried and move == desk.live.game.position.move_stack[view.plies]:
            desk.go_to(view.plies + 1)
            return
        view.try_line([move])
        desk.looked_elsewhere()
        desk.consult(partial(self._weigh, move))

    def _weigh(self, move: Move, reply: Line) -> None:
        view, seen = self._desk.view, self.mistake
        position, line = view.position, reply.moves[:PLIES_FOLLOWED]
        view.continue_with(line)
        judgement = ""
        if seen and len(view.tried) == 1:
            verdict = verdict_on(seen.before.score, -reply.score)
            judgement = f"That is {_with_article(verdict)}. " if verdict else "That is good too. "
            judgement = "That is the best move. " if move == seen.best_moves[0] else judgement
        if line:
            score = score_text(reply, position.turn)
            onward = f"The score is {score}. Type forward to follow {position.variation_san(line)}."
        else:
            onward = "Checkmate." if position.is_check() else "Stalemate."
        self._desk.front.tell(judgement + onward)

"""`Game`: the tree, the captured pieces and the outcome, for the referee, matches and the terminal."""

import re
from typing import Any, NamedTuple

from coachwhip.engine.core.chess import (
    COLOR_NAMES,
    all_sans,
    first_automatic_draw,
    has_null_move,
    lost_pieces,
    rewind,
)
from coachwhip.engine.games.cursor import Cursor
from coachwhip.engine.games.endings import DRAW, Verdict, claimable_draw, could_mate, ending_of
from coachwhip.engine.games.movetext import Movetext
from coachwhip.engine.games.node import move_number
from coachwhip.engine.games.spelling import read_result
from coachwhip.engine.games.tree import Root, Token
from coachwhip.engine.rules.explain import Reason
from coachwhip.engine.rules.outcome import result_text
from coachwhip.engine.rules.pieces import Piece
from coachwhip.engine.rules.position import Position

__all__ = ["DRAW", "Game", "Illegal", "Verdict"]

AUTOMATIC_DRAWS_SINCE = "2014.07"  # before, a game went on past five repetitions or 75 moves
_AS_RECORDED = {
    result: Verdict(result, "recorded", f"{outcome}, as recorded")
    for result, outcome in (("1-0", "White wins"), ("0-1", "Black wins"), (DRAW, "A draw"))
}
_TREE = ("_line", "_followed", "_by_ply", "_by_ply_leads", "_tokens")


class Illegal(NamedTuple):
    """Where the record of a game breaks off."""

    ply: int  # from 1
    move: str
    reason: Reason
    message: str
    line: int = 0  # in its file


class Game(Root):
    """A game from `position`, whose history is its main line."""

    illegal: Illegal | None = None
    unplayed = ""  # the record from its illegal move on
    recorded = "*"  # the result that a record gives
    recorded_plies: int | None = None  # the length of the game that it gives it for
    ruling: Verdict | None = None  # an ending that the board does not show
    remarks: tuple[str, ...] = ()  # what its reader found odd

    def __init__(self, position: Position | None = None, tags: dict[str, str] | None = None) -> None:
        Root.__init__(self, Position() if position is None else position)
        self.tags = tags or {}

    @property
    def headers(self) -> dict[str, str]:
        """The tags, by python-chess's name."""
        return self.tags

    @property
    def plies(self) -> int:
        return self.position._moves_made

    def _main_line_is_cut(self) -> None:
        self.illegal, self.unplayed, self.ruling = None, "", None
        self.recorded, self.recorded_plies = "*", None

    def san_moves(self) -> list[str]:
        return all_sans(self.position)

    def captured(self, color: bool) -> list[Piece]:
        """The pieces that `color` has lost, in order."""
        return [Piece.from_symbol(symbol) for symbol in lost_pieces(self.position, color)]

    def _forfeit(self, color: bool, termination: str, offence: str, loss: str) -> Verdict:
        """It is a draw if the opponent could never have mated (FIDE 6.9 and 7.5.5)."""
        offender, opponent = COLOR_NAMES[color], COLOR_NAMES[not color]
        if could_mate(self.position, not color):
            return Verdict(result_text(not color), termination, f"{offender} {loss}")
        return Verdict(DRAW, termination, f"{offender} {offence}, but {opponent} cannot mate")

    def lose(self, color: bool, termination: str, what_it_did: str) -> None:
        if termination in ("timeout", "illegal_move"):
            self.ruling = self._forfeit(color, termination, what_it_did, what_it_did)
        else:
            self.ruling = Verdict(result_text(not color), termination, f"{COLOR_NAMES[color]} {what_it_did}")

    def draw(self, termination: str, explanation: str) -> None:
        self.ruling = Verdict(DRAW, termination, explanation)

    def flag_falls(self, color: bool) -> None:
        self.lose(color, "timeout", "runs out of time")

    def claim_draw(self) -> None:
        """Ends the game if threefold repetition or the fifty-move rule allows it."""
        self.ruling = self.ruling or claimable_draw(self.position)

    def board_verdict(self) -> Verdict | None:
        """An ending that needs nobody's claim."""
        return ending_of(self.position)

    def is_over(self) -> bool:
        return bool(self.ruling or self.illegal or self.recorded != "*" or self.board_verdict())

    def _overrun(self) -> Position | None:
        """The position that had drawn the game, if moves follow it."""
        plies = first_automatic_draw(self.position)
        if plies is None or "1000" < self.tags.get("Date", "") < AUTOMATIC_DRAWS_SINCE:
            return None
        position = self.position.copy()
        rewind(position, plies)
        return position

    def _ends_with_signal(self) -> bool:
        """On an electronic board, the result is given by putting the kings in the centre."""
        kings = r"(?:[\d.\s]*+K(?:[a-h][1-8])?[-x]?[de][45][+#]?(?: \([^()]*\))?){1,2}"
        return self.recorded != "*" and bool(re.fullmatch(kings, self.unplayed))

    def verdict(self) -> Verdict:
        """What the board decides, else a ruling, an illegal move, a draw to claim, or the recorded result."""
        if decided := ending_of(self._overrun() or self.position) or self.ruling:
            return decided
        mover = self.position.turn
        if self.illegal and not self._ends_with_signal():
            if self.illegal.reason in ("unreadable", "ambiguous"):
                return Verdict("*", "illegal_move", "The record cannot be followed to its end")
            return self._forfeit(mover, "illegal_move", "makes an illegal move", "loses by an illegal move")
        if self.recorded in ("*", DRAW) and (claim := claimable_draw(self.position)):
            return claim
        if self.recorded == "*":
            return Verdict("*", "unfinished", f"Unfinished: {COLOR_NAMES[mover]} to move")
        return _AS_RECORDED[self.recorded]

    def warnings(self, verdict: Verdict | None = None) -> list[str]:
        """Where the record contradicts the board, the rules or itself. A verdict at hand saves time."""
        found, result = [], (verdict or self.verdict()).result
        if self.illegal and self._ends_with_signal():
            found.append(
                f"the record says {self.recorded}, and {self.illegal.move} is probably no move: "
                "an electronic board is told the result by the kings in its centre"
            )
        if "*" != result != self.recorded != "*" and not self.ruling:
            judged = "the board says" if not self.illegal or self.board_verdict() else "its moves give"
            found.append(f"the record says {self.recorded}, but {judged} {result}")
        if result == DRAW and (overrun := self._overrun()):
            found.append(f"the game was already drawn before move {move_number(overrun.ply())}")
        tagged = self.tags.get("Result", "*")
        if tagged != self.recorded != "*" and read_result(tagged) not in ("*", self.recorded):
            found.append(f"the Result tag says {tagged}, but the moves end with {self.recorded}")
        if has_null_move(self.position):
            found.append("the record has a null move, by which a side passes")
        return [*found, *self.remarks]

    def warning(self) -> str | None:
        return "; ".join(self.warnings()) or None

    def __getstate__(self) -> dict[str, Any]:
        """The tree goes as its tokens, since a long chain of nodes is too deep for pickle."""
        return {name: value for name, value in vars(self).items() if name not in _TREE} | {
            "tokens": self.tokens()
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        position = state.pop("position")
        if "annotations" in state:
            Root.__init__(self, position, _tokens_of_version_1(position, state.pop("annotations")))
            self.comments = state.pop("comments")
        else:
            Root.__init__(self, position, state.pop("tokens"))
        vars(self).update(state)


def _tokens_of_version_1(position: Position, annotations: dict[int, str]) -> list[Token]:
    """Its pickles have the glyphs and variations as text, by ply."""
    sans = ["", *all_sans(position)]
    text = " ".join(f"{san} {annotations.get(ply, '')}" for ply, san in enumerate(sans))
    moves = Movetext(Cursor([text]), position.root(), "en", {})
    moves.read()
    return moves.tokens

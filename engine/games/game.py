"""`Game`: the history, the captured pieces and the outcome, for the referee, matches and the terminal."""

from typing import NamedTuple

from coachwhip.engine.core.chess import COLOR_NAMES, Move, captures_made, has_null_move, history_in_san
from coachwhip.engine.rules.explain import Reason
from coachwhip.engine.rules.outcome import result_text
from coachwhip.engine.rules.pieces import PIECES_BY_CODE, Piece
from coachwhip.engine.rules.position import Position

DRAW = "1/2-1/2"
HELPMATE_SEARCH = 20_000  # positions: enough for two kings behind locked pawns, and over in a blink


class Verdict(NamedTuple):
    result: str  # 1-0, 0-1, 1/2-1/2 or *
    termination: str
    explanation: str


class Illegal(NamedTuple):
    """Where the record of a game breaks off."""

    ply: int  # from 1
    move: str
    reason: Reason
    message: str
    line: int = 0  # in its file


def _could_mate(position: Position, color: bool) -> bool:
    """Whether any legal series of moves lets `color` mate. If there are too many to try, it is assumed."""
    waiting, seen = [position.copy(stack=False)], {position._key}
    while waiting and len(seen) < HELPMATE_SEARCH:
        current = waiting.pop()
        if current.has_insufficient_material(color):
            continue
        if current.turn != color and current.is_checkmate():
            return True
        for move in current.legal_moves:
            current.push(move)
            if current._key not in seen:
                seen.add(current._key)
                waiting.append(current.copy(stack=False))
            current.pop()
    return bool(waiting)


class Game:
    """A game from `position`, whose history is its moves. Notes are keyed by the plies made before them."""

    def __init__(self, position: Position | None = None, tags: dict[str, str] | None = None) -> None:
        self.position = Position() if position is None else position
        self.tags = tags or {}
        self.comments: dict[int, str] = {}
        self.annotations: dict[int, str] = {}  # glyphs and variations, as PGN
        self.illegal: Illegal | None = None
        self.recorded = "*"  # the result that a record gives
        self.ruling: Verdict | None = None  # an ending that the board does not show

    @property
    def plies(self) -> int:
        return self.position._moves_made

    def push(self, move: Move, comment: str = "") -> None:
        self.position.push(move)
        if comment:
            self.comments[self.plies] = comment

    def pop(self) -> Move:
        """Takes back the last move, and with it any ending."""
        move = self.position.pop()
        self.comments.pop(self.plies + 1, None)
        self.annotations.pop(self.plies + 1, None)
        self.illegal, self.recorded, self.ruling = None, "*", None
        return move

    def san_moves(self) -> list[str]:
        return history_in_san(self.position, 0)

    def captured(self, color: bool) -> list[Piece]:
        """The pieces that `color` has lost, in order."""
        return [PIECES_BY_CODE[code] for code in captures_made(self.position) if code % 2 == color]

    def lose(self, color: bool, termination: str, what_it_did: str) -> None:
        self.ruling = Verdict(result_text(not color), termination, f"{COLOR_NAMES[color]} {what_it_did}")

    def draw(self, termination: str, explanation: str) -> None:
        self.ruling = Verdict(DRAW, termination, explanation)

    def flag_falls(self, color: bool) -> None:
        """`color` is out of time. That is a draw if the opponent could never have mated."""
        if _could_mate(self.position, not color):
            self.lose(color, "timeout", "runs out of time")
        else:
            self.draw(
                "timeout", f"{COLOR_NAMES[color]} runs out of time, but {COLOR_NAMES[not color]} cannot mate"
            )

    def claim_draw(self) -> None:
        """Ends the game if threefold repetition or the fifty-move rule allows it."""
        self.ruling = self.ruling or self._claim()

    def _claim(self) -> Verdict | None:
        if self.position.is_repetition(3):
            return Verdict(DRAW, "repetition", "Draw by threefold repetition")
        if self.position.is_fifty_moves():
            return Verdict(DRAW, "fifty_moves", "Draw by the fifty-move rule")
        return None

    def board_verdict(self) -> Verdict | None:
        """An ending that needs nobody's claim."""
        position = self.position
        if position.is_checkmate():
            winner = not position.turn
            return Verdict(result_text(winner), "checkmate", f"{COLOR_NAMES[winner]} wins by checkmate")
        if position.is_insufficient_material():
            return Verdict(DRAW, "insufficient_material", "Draw: neither side has the material to mate")
        if position.is_stalemate():
            return Verdict(DRAW, "stalemate", f"Draw by stalemate: {COLOR_NAMES[position.turn]} has no move")
        return None

    def is_over(self) -> bool:
        return bool(self.ruling or self.illegal or self.recorded != "*" or self.board_verdict())

    def verdict(self) -> Verdict:
        """What the board decides, else a ruling, an illegal move, a draw to claim, or the recorded result."""
        if decided := self.board_verdict() or self.ruling:
            return decided
        mover = self.position.turn
        if self.illegal and self.illegal.reason in ("unreadable", "ambiguous"):
            return Verdict("*", "illegal_move", "The record cannot be followed to its end")
        if self.illegal:
            return Verdict(
                result_text(not mover), "illegal_move", f"{COLOR_NAMES[mover]} loses by an illegal move"
            )
        if self.recorded in ("*", DRAW) and (claim := self._claim()):
            return claim
        if self.recorded == "*":
            return Verdict("*", "unfinished", f"Unfinished: {COLOR_NAMES[mover]} to move")
        outcome = "A draw" if self.recorded == DRAW else f"{COLOR_NAMES[self.recorded == '1-0']} wins"
        return Verdict(self.recorded, "recorded", f"{outcome}, as recorded")

    def warning(self) -> str | None:
        """Says so if the record contradicts the board, the rules or itself."""
        decided, tagged = self.board_verdict(), self.tags.get("Result", "*")
        if decided and self.recorded not in ("*", decided.result):
            return f"the record says {self.recorded}, but the board says {decided.result}"
        if tagged in ("1-0", "0-1", DRAW) and tagged != self.recorded != "*":
            return f"the Result tag says {tagged}, but the moves end with {self.recorded}"
        return "the record has a null move, by which a side passes" if has_null_move(self.position) else None

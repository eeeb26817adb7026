"""Counts the material that changes hands along a line of play."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN
from coachwhip.engine.rules.pieces import PIECE_NAMES, PIECE_POINTS
from coachwhip.engine.rules.position import Position

KING_POINTS = 100
LONGEST_HAUL = 10  # plies: the far end of a line is the least certain
HOLDS_FOR = 4  # plies for which a gain must last
MAIN_PART = 0.7  # of all that a line wins: it is told only as far as that
_NUMBERS = ("", "a", "two", "three", "four", "five")


def worth(position: Position, square: int) -> int:
    kind = position.piece_type_at(square) or 0
    return KING_POINTS if kind == KING else PIECE_POINTS[kind]


def _taken(position: Position, move: Move) -> int:
    return (worth(position, move.to_square) or 1) if move and position.is_capture(move) else 0


def _gain(position: Position, move: Move) -> int:
    return _taken(position, move) + (PIECE_POINTS[move.promotion] - 1 if move.promotion else 0)


class Step(NamedTuple):
    before: Position
    move: Move
    after: Position

    @property
    def taken(self) -> int:
        """The points of the man that it captures."""
        return _taken(self.before, self.move)

    @property
    def gain(self) -> int:
        """The points that it takes or promotes to."""
        return _gain(self.before, self.move)


def play_out(position: Position, moves: Iterable[Move]) -> list[Step]:
    steps = []
    for move in moves:
        after = position.copy(stack=False)
        after.push(move)
        steps.append(Step(position, move, after))
        position = after
    return steps


def exchange(position: Position, move: Move) -> int:
    """The points that `move` nets if both sides go on capturing there while it pays, cheapest man first."""
    (step,) = play_out(position, [move])
    replies = [reply for reply in step.after.legal_moves if reply.to_square == move.to_square]
    if not replies:
        return step.gain
    cheapest = min(replies, key=lambda reply: (worth(step.after, reply.from_square), -(reply.promotion or 0)))
    return step.gain - max(exchange(step.after, cheapest), 0)


def is_calm(steps: Sequence[Step], count: int) -> bool:
    """Whether material can be counted after `count` steps: no capture is due, nor the point of a check."""
    last, coming = steps[count - 1], steps[count : count + 2]
    if coming:
        return not (coming[0].gain or (last.after.is_check() and coming[-1].gain))
    captures = [move for move in last.after.legal_moves if _gain(last.after, move)]
    return not any(exchange(last.after, move) > 0 for move in captures)


class Haul(NamedTuple):
    """What one side wins in a line, net of what it gives."""

    color: bool
    steps: Sequence[Step]  # up to where it is won
    points: int

    def _net(self) -> Counter[int]:
        """By kind. A knight for a bishop is no change."""
        net: Counter[int] = Counter()
        for position, sign in ((self.steps[0].before, -1), (self.steps[-1].after, 1)):
            for piece in position.piece_map().values():
                net[piece.piece_type] += sign if piece.color == self.color else -sign
        while net[KNIGHT] * net[BISHOP] < 0:
            more, fewer = (KNIGHT, BISHOP) if net[KNIGHT] > 0 else (BISHOP, KNIGHT)
            net.update({more: -1, fewer: 1})
        return net

    @property
    def promotes(self) -> bool:
        """Whether the gain is a new piece."""
        net = self._net()
        return any(
            step.move.promotion and step.before.turn == self.color and net[step.move.promotion] > 0
            for step in self.steps
        )

    def __str__(self) -> str:
        """`a rook and a pawn for a bishop`."""
        net = self._net()
        return " for ".join(_listed(side) for side in (+net, -net) if side)


def listing(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _listed(men: Counter[int]) -> str:
    return listing(
        [
            f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {PIECE_NAMES[kind]}{'s' * (count > 1)}"
            for kind in range(QUEEN, PAWN - 1, -1)
            if (count := men[kind])
        ]
    )


def haul_of(steps: Sequence[Step], color: bool) -> Haul | None:
    """The most that `color` wins soon and keeps, but for a pawn that a larger gain may give back."""
    balance, calm = 0, {}
    for count, step in enumerate(steps[: LONGEST_HAUL + HOLDS_FOR], 1):
        balance += step.gain if step.before.turn == color else -step.gain
        if is_calm(steps, count):
            calm[count] = balance
    lasting = [
        count
        for count, points in calm.items()
        if count <= LONGEST_HAUL
        and all(calm.get(count + later, points) >= max(points - 1, 1) for later in range(HOLDS_FOR + 1))
    ]
    if not lasting:
        return None
    most = max(calm[count] for count in lasting)
    count = next(count for count in lasting if calm[count] >= MAIN_PART * most)
    return Haul(color, steps[:count], calm[count])

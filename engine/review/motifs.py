"""Names the device by which a line wins material. A pattern counts only if the line goes on to cash it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachwhip.engine.core.rules.constants import KING
from coachwhip.engine.review.material import Step, exchange, listing, worth
from coachwhip.engine.rules.pieces import PIECE_NAMES, SquareSet, square_name
from coachwhip.engine.rules.position import Position

LATEST_PLY = 4  # of the line, counted from 0, at which a device may still be its point
PIECE = 3  # points


class Motif(NamedTuple):
    name: str
    clause: str  # what its move does: `pins the knight on c6 to the king`
    cashed: int  # the points that it nets


def man(position: Position, square: int) -> str:
    kind = position.piece_type_at(square) or 0
    return "the king" if kind == KING else f"the {PIECE_NAMES[kind]} on {square_name(square)}"


def _men(position: Position, color: bool) -> list[int]:
    return [square for square, piece in position.piece_map().items() if piece.color == color]


def _is_target(position: Position, attacker: int, square: int) -> bool:
    """Whether the side to move must mind an attack on its man: it is the dearer one, or has no guard."""
    guarded = position.attackers(position.turn, square)
    return worth(position, square) > worth(position, attacker) or not guarded


def _lineups(position: Position) -> Iterator[tuple[int, int, int]]:
    """Each enemy slider that attacks a man of the side to move, with that man and the one behind it."""
    own, enemy = _men(position, position.turn), not position.turn
    for front in own:
        for back in own if (sliders := position.attackers_mask(enemy, front)) else ():
            through = position.attackers_mask(enemy, back, position.occupied & ~(1 << front))
            for slider in SquareSet(sliders & through & ~position.attackers_mask(enemy, back)):
                yield slider, front, back


def _takes(steps: Sequence[Step], at: int, victim: int, taker: int | None = None) -> int:
    """The points that step `at` nets on a square where the victim has stood since the first step."""
    if at >= len(steps) or any(step.move.from_square == victim for step in steps[1:at]):
        return 0
    before, move, _ = steps[at]
    return exchange(before, move) if move.to_square == victim and taker in (None, move.from_square) else 0


def _snatched(steps: Sequence[Step]) -> int:
    """The points that the first step takes and keeps, though a guard should have made that a bad trade."""
    position, square = steps[0].after, steps[0].move.to_square
    is_kept = len(steps) < 2 or steps[1].move.to_square != square
    is_risky = position.attackers(position.turn, square) and worth(position, square) >= steps[0].taken
    return steps[0].taken if is_kept and is_risky else 0


def _forks(steps: Sequence[Step]) -> Iterator[Motif]:
    position, forker = steps[0].after, steps[0].move.to_square
    attacked = [square for square in _men(position, position.turn) if square in position.attacks(forker)]
    targets = [square for square in attacked if _is_target(position, forker, square)]
    for victim in targets:
        named = [square for square in targets if square == victim or worth(position, square) >= PIECE]
        if len(named) > 1:
            named.sort(key=lambda square: -worth(position, square))
            clause = f"attacks {listing([man(position, square) for square in named])}"
            yield Motif("fork", clause, _takes(steps, 2, victim, forker))


def _skewers(steps: Sequence[Step]) -> Iterator[Motif]:
    position = steps[0].after
    for slider, front, back in _lineups(position):
        if slider == steps[0].move.to_square and worth(position, front) >= max(worth(position, back), PIECE):
            clause = f"attacks {man(position, front)} with {man(position, back)} behind it"
            yield Motif("skewer", clause, _takes(steps, 2, back, slider))


def _pins(steps: Sequence[Step]) -> Iterator[Motif]:
    """A new pin, or one more attack on a pinned man. It falls where it stands, or as it takes its pinner."""
    position, mover = steps[0].after, steps[0].move.to_square
    for slider, front, back in _lineups(position):
        if worth(position, back) <= worth(position, front) or not _is_target(position, slider, back):
            continue
        cashed = _takes(steps, 2, front) or _takes(steps, 2, back, slider)
        if len(steps) > 4 and (slider, front, back) in _lineups(steps[2].after):
            cashed = cashed or _takes(steps, 4, front)
        if len(steps) > 2 and (steps[1].move.from_square, steps[1].move.to_square) == (front, slider):
            cashed = _takes(steps, 2, slider) - steps[1].taken
        pinned, shielded = man(position, front), man(position, back)
        if slider == mover:
            yield Motif("pin", f"pins {pinned} to {shielded}", cashed)
        elif front in position.attacks(mover):
            yield Motif("pin", f"attacks {pinned}, which is pinned to {shielded}", cashed)


def _pinned_guards(steps: Sequence[Step]) -> Iterator[Motif]:
    """A capture that stands because the guard may not move."""
    position, square = steps[0].after, steps[0].move.to_square
    if any(move.to_square == square for move in position.legal_moves):
        return
    for slider, guard, back in _lineups(position):
        if back == position.king(position.turn) and slider != square and square in position.attacks(guard):
            clause = f"cannot be taken, as {man(position, guard)} is pinned to the king"
            yield Motif("pin", clause, _snatched(steps))


def _discoveries(steps: Sequence[Step]) -> Iterator[Motif]:
    """The target falls, or saving it leaves the piece that moved away with its own prey."""
    before, move, position = steps[0]
    for target in _men(position, position.turn):
        uncovered = position.attackers_mask(before.turn, target) & ~before.attackers_mask(before.turn, target)
        for slider in SquareSet(uncovered & ~(1 << move.to_square)):
            if not _is_target(position, slider, target):
                continue
            cashed = _takes(steps, 2, target, slider)
            if not cashed and worth(position, target) >= PIECE:
                prey = _takes(steps, 2, steps[2].move.to_square, move.to_square) if len(steps) > 2 else 0
                cashed = max(prey, _snatched(steps))
            clause = f"uncovers an attack on {man(position, target)} by {man(position, slider)}"
            yield Motif("discovered attack", clause, cashed)


def _traps(steps: Sequence[Step]) -> Iterator[Motif]:
    position, hunter = steps[0].after, steps[0].move.to_square
    if position.is_check() or len(steps) < 3:
        return
    for square in _men(position, position.turn):
        if worth(position, square) >= PIECE and square in position.attacks(hunter):
            flights = [move for move in position.legal_moves if move.from_square == square]
            if _is_target(position, hunter, square) and all(exchange(position, m) < 0 for m in flights):
                last = steps[1].move.to_square if steps[1].move in flights else square
                clause = f"attacks {man(position, square)}, which has no safe square"
                yield Motif("trapped piece", clause, _takes(steps, 2, last) - steps[1].taken)


def find_motif(steps: Sequence[Step], points: int) -> tuple[int, Motif] | None:
    """The first device that accounts for the `points` that the first mover wins, after its index."""
    if steps[0].taken - worth(steps[0].before, steps[0].move.from_square) >= points:
        return None  # the capture pays by itself
    for at in range(0, min(len(steps), LATEST_PLY + 1), 2):
        if steps[at].before.is_castling(steps[at].move):
            continue
        for finder in (_forks, _discoveries, _skewers, _pins, _pinned_guards, _traps):
            for motif in finder(steps[at:]):
                if 2 * motif.cashed >= points and (motif.cashed > 1 or not at):
                    return at, motif
    return None

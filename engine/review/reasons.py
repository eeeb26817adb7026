"""Says why a move is bad, from the line that punishes it and the line that it passed over."""

from collections.abc import Sequence
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.review.material import Haul, Step, haul_of, is_calm, play_out
from coachwhip.engine.review.motifs import find_motif, man
from coachwhip.engine.review.scores import allows_mate, capped, misses_mate
from coachwhip.engine.rules.pieces import square_name
from coachwhip.engine.rules.position import Position
from coachwhip.engine.search.line import Line

PLIES_SHOWN = range(6, 11)  # of a line that has no plain point: as few of these as end in calm
MOST_CENTIPAWNS_A_POINT = 300  # a larger fall in the score has another cause than the material
LONGEST_FOR_A_PAWN = 6  # plies
TACTIC_POINTS = 2
_THEME_WORDS = {
    "mate": "mate",
    "material": "a win of material",
    "hanging piece": "a free piece",
    "trapped piece": "a trap",
}


class Reason(NamedTuple):
    theme: str  # mate, hanging piece, fork, pin, skewer, discovered attack, trapped piece, material, ...
    text: str
    line: tuple[Move, ...]  # as far as shows the point
    is_tactic: bool = False  # it mates, or wins more than a pawn


def in_words(theme: str) -> str:
    """As what is allowed or missed."""
    return _THEME_WORDS.get(theme, f"a {theme}")


def _moves(steps: Sequence[Step]) -> tuple[Move, ...]:
    return tuple(step.move for step in steps)


def _san(steps: Sequence[Step]) -> str:
    return steps[0].before.variation_san(_moves(steps))


def opening_plies(position: Position, line: Line) -> tuple[Move, ...]:
    """The start of a line, not cut off in the middle of an exchange."""
    steps = play_out(position, line.moves[: PLIES_SHOWN.stop + 1])
    calm = (count for count in PLIES_SHOWN if count < len(steps) and is_calm(steps, count))
    return _moves(steps[: next(calm, PLIES_SHOWN[-1])])


def _mate(verb: str, position: Position, line: Line) -> Reason:
    steps = play_out(position, line.moves)
    whole = steps and steps[-1].after.is_checkmate() and len(steps) <= PLIES_SHOWN[-1]
    text = f"{verb} mate in {line.mate}" + (f": {_san(steps)}." if whole else ".")
    return Reason("mate", text, line.moves, is_tactic=True)


def _draw(position: Position, line: Line) -> Reason | None:
    """`position` follows the move, and has its history."""
    walker = position.copy()
    for count in range(min(len(line.moves), PLIES_SHOWN[-1]) + 1):
        steps = play_out(position, line.moves[:count])
        checks = steps and all(step.after.is_check() for step in steps[::2])
        ending = (
            ("stalemate" if walker.is_stalemate() else "")
            or ("a draw by repetition" if walker.is_repetition() else "")
            or ("perpetual check" if checks and walker.is_repetition(2) and count > 4 else "")
            or ("a draw by lack of material" if walker.is_insufficient_material() else "")
        )
        if ending:
            text = f"Allows {ending}: {_san(steps)}." if steps else f"Ends the game in {ending}."
            return Reason("draw", text, _moves(steps))
        if count < len(line.moves):
            walker.push(line.moves[count])
    return None


def _is_free(capture: Step, haul: Haul) -> bool:
    """Whether it takes a man that nothing guards, and that is what the line wins."""
    position, square = capture.after, capture.move.to_square
    guards = set(position.attackers(position.turn, square)) - {position.king(position.turn)}
    return (
        not guards
        and not any(move.to_square == square for move in position.legal_moves)
        and not capture.before.is_en_passant(capture.move)
        and capture.taken - 1 <= haul.points < 2 * capture.taken
    )


def _device(verb: str, steps: Sequence[Step], haul: Haul) -> tuple[str, str] | None:
    """The theme and the sentence, if the haul has a name."""
    if haul.promotes:
        return "promotion", f"{verb} a promotion: {_san(steps)}."
    if found := find_motif(steps, haul.points):
        at, (name, clause, _) = found
        return name, f"{verb} {in_words(name)}: {_san(steps[: at + 1])} {clause}, and wins {haul}."
    return None


def _allowed(haul: Haul, played: Step) -> Reason:
    steps = [step for step in haul.steps if step is not played]
    square = steps[0].move.to_square
    if _is_free(steps[0], haul):
        victim, capture = man(played.after, square), _san(steps[:1])
        threatened = square != played.move.to_square and played.before.attackers(haul.color, square)
        theme = "hanging piece" if steps[0].taken > 1 else "material"
        text = f"Leaves {victim} hanging to {capture}." if threatened else f"Hangs {victim} to {capture}."
    else:
        theme, text = _device("Allows", steps, haul) or ("material", f"Loses {haul} after {_san(steps)}.")
    return Reason(theme, text, _moves(steps), haul.points >= TACTIC_POINTS)


def _missed(haul: Haul, previous: Step | None) -> Reason:
    steps, square = haul.steps, haul.steps[0].move.to_square
    if previous and previous.move.to_square == square and haul.points <= previous.taken:
        return Reason(
            "recapture", f"Fails to take back on {square_name(square)}: {_san(steps)}.", _moves(steps)
        )
    if _is_free(steps[0], haul):
        theme = "hanging piece" if steps[0].taken > 1 else "material"
        text = f"Misses {_san(steps[:1])}, which takes {man(steps[0].before, square)} for nothing."
    else:
        theme, text = _device("Misses", steps, haul) or (
            "material",
            f"Misses {_san(steps)}, which wins {haul}.",
        )
    return Reason(theme, text, _moves(steps), haul.points >= TACTIC_POINTS)


def _excess(steps: Sequence[Step], other: Sequence[Step], color: bool) -> tuple[Haul | None, int]:
    """What `color` wins in one line, and by how many points that is more than in the other."""
    haul, anyway = haul_of(steps, color), haul_of(other, color)
    if not haul or (haul.points < TACTIC_POINTS and len(haul.steps) > LONGEST_FOR_A_PAWN):
        return None, 0
    excess = haul.points - (anyway.points if anyway else 0)
    return (haul, excess) if 2 * excess >= haul.points else (None, 0)


def _last_step(position: Position) -> Step | None:
    earlier = position.copy(stack=1)
    return play_out(earlier, [earlier.pop()])[0] if earlier.move_stack else None


def explain(position: Position, move: Move, best: Line, reply: Line) -> tuple[Reason | None, Reason | None]:
    """What `move` allows and what it misses, where that is plain. `reply` is the best line after it."""
    after = position.copy()
    after.push(move)
    scores = best.score, -reply.score
    allowed = _mate("Allows", after, reply) if allows_mate(*scores) else None
    missed = _mate("Misses", position, best) if misses_mate(*scores) else None
    if not reply.score and best.score > 0:
        allowed = _draw(after, reply)
    if allowed or missed:
        return allowed, missed

    played, better = play_out(position, (move, *reply.moves)), play_out(position, best.moves)
    lost, loss = _excess(played, better, not position.turn)
    forgone, gain = _excess(better, played, position.turn)
    if forgone and move.to_square == better[0].move.to_square and forgone.points <= played[0].taken:
        forgone, gain = None, 0  # it took the same man in another way, so the cost is in what follows
        lost, loss = (lost, loss) if lost else _excess(played[1:], better[1:], not position.turn)
    if capped(scores[0]) - capped(scores[1]) > MOST_CENTIPAWNS_A_POINT * (loss + gain):
        return None, None
    least = min(max(loss, gain), TACTIC_POINTS)  # a pawn is not told beside a piece
    return (
        _allowed(lost, played[0]) if lost and loss >= least else None,
        _missed(forgone, _last_step(position)) if forgone and gain >= least else None,
    )

"""Writes a review into its game, in place of any earlier one, and keeps the player's own notes.

An earlier review is known by its remarks, which have a fixed form, and each of which names the first move of
its variation. Lichess's are known in the same way.
"""

import re

from coachwhip.engine.core.rules.constants import LEAST_WIN
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.node import ChildNode
from coachwhip.engine.games.notes import Score
from coachwhip.engine.review.result import Review, ReviewedMove
from coachwhip.engine.review.scores import Verdict
from coachwhip.engine.search.line import Line

ANNOTATOR = "Coachwhip"
NAGS: dict[Verdict, int] = {"inaccuracy": 6, "mistake": 2, "blunder": 4}
MOVE_NAGS = frozenset(range(1, 7))  # from ! to ?!; a move has at most one
BESIDE_OWN_GLYPH = "Engine: "  # begins a remark whose move keeps the player's glyph

_VERDICT = "(?P<verdict>Inaccuracy|Mistake|Blunder)"
_SWING = r"\([-+#01m][-\w.]* to [-+#01m][-\w.]*\)"
_OURS = re.compile(
    rf"(?P<beside>{BESIDE_OWN_GLYPH})?{_VERDICT} {_SWING}\..{{0,900}}? (?P<best>\S+) was best\."
)
_FIRST_RELEASE = re.compile(rf"{_VERDICT}: (?P<best>\S+) was better {_SWING}")
_LICHESS = re.compile(
    r"(\([-#\d.]+ → [-#\d.]+\) |(?<![^\]\s]))"
    r"(Inaccuracy|Mistake|Blunder|Checkmate is now unavoidable|Lost forced checkmate sequence)\."
    r" (?P<best>\S+) was best\."
)
_COMMAND = re.compile(r"\[%[^][]*\]")


def own_words(node: ChildNode) -> str:
    """A move's comments without clocks, scores and our remark."""
    return " ".join(_COMMAND.sub("", _OURS.sub("", node.comment)).split())


def _is_untouched(variation: ChildNode) -> bool:
    """Whether nobody has added a note or a move to a line that a review wrote."""
    nodes = [variation, *variation.mainline()]
    return (
        not any(node.nags or node.starting_comments or node.variations[1:] for node in nodes)
        and not any(node.comments for node in nodes[:-1])
        and not own_words(nodes[-1])
    )


def _take_remark(node: ChildNode, form: re.Pattern[str]) -> re.Match[str] | None:
    """Removes a remark of this form, and its variation."""
    for at, comment in enumerate(node.comments):
        if found := form.search(comment := " ".join(comment.split())):
            rest = f"{comment[: found.start()].rstrip()} {comment[found.end() :].lstrip()}".strip()
            node.comments[at : at + 1] = [rest] if rest else []
            named = [other for other in node.parent.variations[1:] if other.san() == found["best"]]
            if named and _is_untouched(named[-1]):
                node.parent.remove_variation(named[-1])
            return found
    return None


def _clear(node: ChildNode, reviewed_here: bool) -> None:
    if found := _take_remark(node, _OURS) or _take_remark(node, _FIRST_RELEASE):
        if not found.groupdict().get("beside"):
            node.nags -= {nag for verdict, nag in NAGS.items() if verdict == found["verdict"].lower()}
        return
    # Lichess's database has the glyphs without the remarks. A glyph with words may be the player's.
    is_scored_elsewhere = not reviewed_here and "[%eval " in node.comment
    if is_scored_elsewhere and (_take_remark(node, _LICHESS) or not own_words(node)):
        node.nags -= set(NAGS.values())


def _score(line: Line, turn: bool) -> Score | None:
    sign = 1 if turn else -1
    if line.mate is not None:
        return Score(moves_to_mate=sign * line.mate) if line.mate else None
    return Score(sign * max(-LEAST_WIN, min(line.score, LEAST_WIN)))


def _write(node: ChildNode, seen: ReviewedMove) -> None:
    node.set_eval(_score(seen.after, not seen.position.turn))
    if seen.verdict:
        beside = BESIDE_OWN_GLYPH if node.nags & MOVE_NAGS else ""
        if not beside:
            node.nags.add(NAGS[seen.verdict])
        node.comments.append(f"{beside}{seen.verdict.title()} ({seen.swing}). {seen.advice()}")
        end = node.parent.add_line(seen.best_moves)
        end.set_eval(_score(seen.before, seen.position.turn) if seen.before.mate is None else None)


def annotate(game: Game, review: Review) -> None:
    """Gives each move its score, and each bad one a glyph, a remark and the better line."""
    reviewed_here = any(game.tags.get(tag, "").startswith(ANNOTATOR) for tag in ("Annotator", "Reviewer"))
    for node, seen in zip(game.mainline(), review.moves, strict=True):
        _clear(node, reviewed_here)
        _write(node, seen)
    if game.tags.get("Annotator", "?") in ("", "?", "lichess.org"):
        game.tags["Annotator"] = ANNOTATOR
    elif not reviewed_here:
        game.tags["Reviewer"] = ANNOTATOR
    if review.eco and review.opening and not {"ECO", "Opening"} & game.tags.keys():
        game.tags |= {"ECO": review.eco, "Opening": review.opening}

"""The HTML report: one page that needs no network, written a game at a time.

Each game is a block of JSON that report.js draws. The script knows no chess, so every step brings its board.
Users' text is only ever in that JSON, and the page's policy lets no other script run.
"""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from string import Template

from coachwhip.engine import Game, Move, Position
from coachwhip.engine.review.habits import Habits
from coachwhip.engine.review.material import Step, play_out
from coachwhip.engine.review.result import Review, ReviewedMove
from coachwhip.engine.review.scores import score_text, white_share
from coachwhip.engine.rules.drawing import board_svg, piece_svg
from coachwhip.engine.rules.pieces import PIECES_BY_CODE

DETAILS = ("Event", "Date")


def _part(suffix: str) -> str:
    return Path(__file__).with_suffix(suffix).read_text("utf-8")


def _block(kind: str, data: object) -> bytes:
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{text}</script>\n'.encode()


def _board(position: Position) -> dict[str, object]:
    check = {"check": position.king(position.turn)} if position.is_check() else {}
    return {"board": position.board_fen(), **check}


def _step(step: Step) -> dict[str, object]:
    before, move, after = step
    squares = {"from": move.from_square, "to": move.to_square} if move else {}
    return {"ply": before.ply(), "san": before.san(move), **squares, **_board(after)}


def _line(position: Position, moves: Iterable[Move]) -> list[dict[str, object]]:
    return [_step(step) for step in play_out(position, moves)]


def _move(seen: ReviewedMove, note: str) -> dict[str, object]:
    turn = not seen.position.turn
    data = _line(seen.position, [seen.move])[0] | {
        "share": round(white_share(seen.after, turn), 3),
        "score": score_text(seen.after, turn),
    }
    extras = {"known": seen.known, "top": seen.move == seen.before.move, "note": note}
    data |= {key: value for key, value in extras.items() if value}
    if seen.clock is not None:
        data["clock"] = seen.clock
    if seen.verdict:
        data |= {"verdict": seen.verdict, "why": seen.why, "swing": seen.swing}
        data["best"] = _line(seen.position, seen.best_moves)
        data["refutation"] = _line(seen.position_after, seen.refutation_moves)
    return data


def opening_part() -> bytes:
    digest = base64.b64encode(hashlib.sha256(_part(".js").encode()).digest()).decode()
    pieces = "".join(f'<g id="man-{piece}">{piece_svg(piece)}</g>' for piece in PIECES_BY_CODE.values())
    boards = {"white_board": board_svg({}), "black_board": board_svg({}, orientation=False)}
    return (
        Template(_part(".html"))
        .substitute(boards, digest=digest, style=_part(".css"), pieces=pieces)
        .encode()
    )


def game_part(game: Game, review: Review, notes: list[str], from_black: bool) -> bytes:
    """`notes` are the player's own words, one for each move."""
    start, details = game.position.root(), (game.tags.get(name, "") for name in DETAILS)
    share = white_share(review.moves[0].before, start.turn) if review.moves else 0.5
    return _block(
        "game",
        {
            "white": review.white._asdict(),
            "black": review.black._asdict(),
            "result": game.verdict().result,
            "opening": review.opening and f"{review.eco} {review.opening}",
            "details": [detail for detail in details if detail.strip("?. ")],
            "flipped": from_black,
            "start": _board(start) | {"share": round(share, 3)},
            "moves": [_move(seen, note) for seen, note in zip(review.moves, notes, strict=True)],
        },
    )


def closing_part(habits: Habits | None) -> bytes:
    overview = habits and {
        "name": habits.name,
        "accuracy": habits.accuracy,
        "overall": vars(habits.overall),
        "results": habits.results,
        "reasons": habits.reasons.most_common(),
        "tables": {
            topic: [{"label": label, "rate": tally.rate, **vars(tally)} for label, tally in rows]
            for topic, rows in habits.tables().items()
        },
    }
    return _block("habits", overview) + f"<script>{_part('.js')}</script>\n</body>\n</html>\n".encode()

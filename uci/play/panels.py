"""The text round the board. All of it is `Text`, so that no name is ever read as markup."""

from rich.table import Table
from rich.text import Text

from coachwhip.engine import Game
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.review.review import Reviewed
from coachwhip.engine.rules.pieces import PIECE_POINTS
from coachwhip.uci.play.board import glyph
from coachwhip.uci.play.livegame import LiveGame

WORST_MOVES_SHOWN = 6
LOW_SECONDS = 20
HELP = """\
Cursor   Arrows move it. Enter or a click picks a piece, then its square.
         Escape lets go.
Typing   e4, Nf3, e2e4, O-O; or a piece's square, then its target.
         Castle with k, q, kingside castle or queenside castle.

undo      take your move back        hint      suggest a move
draw      offer a draw               resign    give up
move log  list the moves             fen       show the position's FEN
flip      turn the board             letters   letters or figurines
eval      the evaluation bar         review    name the worst moves
pause     stop and start the game    faster, slower   when watching
save [FILE]                          menu, quit

The game is also saved after every move."""


def clock_text(seconds: float) -> str:
    if seconds < 10:
        return f"0:{int(10 * seconds) / 10:04.1f}"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def player_card(live: LiveGame, color: bool, letters: bool) -> Table:
    game = live.game
    to_move = game.position.turn == color and not game.is_over()
    card = Table.grid(expand=True)
    card.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    card.add_column(no_wrap=True)
    clock = Text()
    if live.control:
        left = live.time_left(color)
        clock = Text(f" {clock_text(left)} ", f"bold{' reverse' * to_move}{' red' * (left < LOW_SECONDS)}")
    card.add_row(
        Text(f"{'▶' if to_move else ' '} {live.seats[color].name}", "bold" if to_move else ""), clock
    )
    taken = sorted(game.captured(not color), reverse=True)
    lead = sum(
        PIECE_POINTS[kind] * (1 if side == color else -1) for kind, side in game.position.piece_map().values()
    )
    spoils = "".join(glyph(piece, letters) for piece in taken) + (f" +{lead}" if lead > 0 else "")
    card.add_row(Text.assemble((f"  {COLOR_NAMES[color]} ", "dim"), spoils), "")
    return card


def move_list(game: Game) -> Text:
    first, moves = game.position.ply() - game.plies, game.san_moves()
    text = Text(no_wrap=True)
    for ply, san in enumerate(["..."] * (first % 2 if moves else 0) + moves, first - first % 2):
        if ply % 2 == 0:
            text.append(f"{chr(10) if text else ''}{ply // 2 + 1:>3}. ", "dim")
        text.append(san.ljust(9), "bold" if ply == first + len(moves) - 1 else "")
    return text


def status_line(live: LiveGame, paused: bool) -> Text:
    game = live.game
    if game.is_over():
        result, _, explanation = game.verdict()
        winner = "" if result not in ("1-0", "0-1") else f" {live.seats[result == '1-0'].name} has won."
        return Text(f" {result}  {explanation}.{winner} ", "bold reverse")
    if paused:
        return Text("Paused. Type pause to go on.", "bold")
    doing = "to move" if live.mover.is_human else "is thinking"
    check = (", in check", "bold red") if game.position.is_check() else ""
    side = COLOR_NAMES[game.position.turn]
    return Text.assemble(
        (live.mover.name, "bold"),
        f" {doing}" if live.mover.name == side else f" {doing} ({side})",
        check,
    )


def evaluation_bar(white_share: float, height: int, flipped: bool, coloured: bool) -> Text:
    white_rows = round(white_share * height)
    white, black = (("██", "#f0f0f0"), ("██", "#4a4a4a")) if coloured else (("WW", "bold"), ("bb", ""))
    rows = [black] * (height - white_rows) + [white] * white_rows
    return Text("\n").join(Text(*row) for row in (rows[::-1] if flipped else rows))


def review_text(live: LiveGame, reviewed: list[Reviewed]) -> str:
    worst = sorted((seen for seen in reviewed if seen.judgement), key=lambda seen: -seen.loss)
    lines = []
    for color in (True, False):
        own = [seen for seen in worst if seen.position.turn == color][: WORST_MOVES_SHOWN // 2]
        lines.append(f"{live.seats[color].name}: {'the worst moves' if own else 'no mistakes'}")
        lines += [f"  {seen.position.variation_san([seen.move]):<12}{seen.remark()}" for seen in own]
    return "\n".join(lines)

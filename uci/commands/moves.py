"""Lists each piece's legal moves, and the enemy pieces that it attacks.

Without a SQUARE: the pieces of the side to move. A piece of the other side has no moves, but it attacks.

examples:
  coachwhip moves
  coachwhip moves g1 --json
  coachwhip moves --fen "4k3/8/8/8/1b6/2N5/8/4K1N1 w"
"""

import json
from typing import Any

from coachwhip.engine import Position, parse_square, square_name
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.games.endings import ending_of
from coachwhip.engine.rules.pieces import PIECE_NAMES
from coachwhip.uci.cli.arguments import Arguments, Parser, add_position
from coachwhip.uci.cli.context import Context


def configure(parser: Parser) -> None:
    parser.add_argument("square", nargs="?", metavar="SQUARE")
    add_position(parser)
    parser.add_argument("--json", action="store_true")


def _survey(position: Position, square: int) -> dict[str, Any]:
    men = position.piece_map()
    moves = sorted((move for move in position.legal_moves if move.from_square == square), key=str)
    attacked = [
        target
        for target in position.attacks(square)
        if target in men and men[target].color != men[square].color
    ]
    attacked += [move.to_square ^ 8 for move in moves if position.is_en_passant(move)]
    return {
        "square": square_name(square),
        "color": COLOR_NAMES[men[square].color].lower(),
        "piece": PIECE_NAMES[men[square].piece_type],
        "moves": [position.san(move) for move in moves],
        "uci": [str(move) for move in moves],
        "attacks": [{"square": square_name(at), "piece": PIECE_NAMES[men[at].piece_type]} for at in attacked],
    }


def run(arguments: Arguments, context: Context) -> int:
    position = context.position(arguments.fen, chess960=arguments.chess960)
    squares = sorted(square for square, piece in position.piece_map().items() if piece.color == position.turn)
    if arguments.square:
        squares = [parse_square(arguments.square.lower())]
        if not position.piece_at(squares[0]):
            raise ValueError(f"there is no piece on {arguments.square}")
    pieces, turn = [_survey(position, square) for square in squares], COLOR_NAMES[position.turn]
    if arguments.json:
        context.say(json.dumps({"fen": position.fen(), "turn": turn.lower(), "pieces": pieces}))
        return 0
    ending = ending_of(position)
    context.say(
        ending.explanation if ending else f"{turn} to move{', in check' if position.is_check() else ''}"
    )
    for piece in pieces:
        attacks = ", ".join(f"the {target['piece']} on {target['square']}" for target in piece["attacks"])
        moves = " ".join(piece["moves"]) or "no moves"
        name = f"{piece['color']} {piece['piece']} on {piece['square']}"
        context.say(f"{name.capitalize()}: {moves}" + (f"; attacks {attacks}" if attacks else ""))
    return 0

"""The library's everyday calls beside python-chess and, on Python 3.13 or later, bulletchess.

Each call is made once in every position of 12 seeded random games. The times include the loop around it.
"""

import random
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import chess
import chess.pgn
from measure import race, show

import coachwhip.engine as coachwhip

GAMES, PLIES = 12, 80
PGN_COPIES = 5

# A statement for python-chess and Coachwhip, and one for bulletchess. `b` is a board with its history, `m` a
# legal move, and `fen`, `san` and `uci` their texts.
CALLS = {
    "legal moves": ("for _ in b.legal_moves: pass", "for _ in b.legal_moves(): pass"),
    "push and pop": ("b.push(m); b.pop()", "b.apply(m); b.undo()"),
    "read FEN": ("lib.Board(fen)", "lib.Board.from_fen(fen)"),
    "write FEN": ("b.fen()", "b.fen()"),
    "read SAN": ("b.parse_san(san)", "lib.Move.from_san(san, b)"),
    "write SAN": ("b.san(m)", "m.san(b)"),
    "pieces": ("b.pieces(ROOK, WHITE)", "b[WHITE, ROOK]"),
    "piece_map": ("b.piece_map()", "{at: b[at] for at in ~b[None]}"),
    "is_game_over": ("b.is_game_over()", "b in MATE or b in FORCED_DRAW"),
    "copy": ("b.copy()", "b.copy()"),
}
MORE_CALLS = {
    "copy without history": ("b.copy(stack=False)", None),
    "count the moves": ("b.legal_moves.count()", "lib.utils.count_moves(b)"),
    "move in legal_moves": ("m in b.legal_moves", "m in b.legal_moves()"),
    "is_legal": ("b.is_legal(m)", None),
    "count material": (
        "for kind in KINDS: len(b.pieces(kind, WHITE)) - len(b.pieces(kind, BLACK))",
        "for kind in KINDS: len(b[WHITE, kind]) - len(b[BLACK, kind])",
    ),
    "piece_at": ("b.piece_at(E1)", "b[E1]"),
    "attackers": ("b.attackers(WHITE, E4)", None),
    "is_check": ("b.is_check()", "b in CHECK"),
    "is_capture": ("b.is_capture(m)", "m.is_capture(b)"),
    "gives_check": ("b.gives_check(m)", None),
    "outcome": ("b.outcome()", None),
    "can_claim_draw": ("b.can_claim_draw()", None),
    "Move.from_uci": ("lib.Move.from_uci(uci)", "lib.Move.from_uci(uci)"),
    "Move.uci": ("m.uci()", "m.uci()"),
    "mirror": ("b.mirror()", None),
}


def random_games():
    rng = random.Random(1)
    for _ in range(GAMES):
        board = chess.Board()
        while len(board.move_stack) < PLIES and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        yield board


def cases(lib, games):
    found = []
    for game in games:
        judge, board = chess.Board(), lib.Board()
        for played in game.move_stack:
            move = lib.Move.from_uci(played.uci())
            found.append((board.copy(), move, judge.fen(), judge.san_and_push(played), played.uci()))
            board.push(move) if hasattr(board, "push") else board.apply(move)
    return found


def job(lib, statement, rows):
    """A function with the statement in its loop, so that no call of ours is timed with it."""
    scope = {name: getattr(lib, name) for name in dir(lib)} | {"lib": lib, "rows": rows}
    scope["KINDS"] = [lib.PAWN, lib.KNIGHT, lib.BISHOP, lib.ROOK, lib.QUEEN]
    exec(f"def run():\n  for b, m, fen, san, uci in rows:\n    {statement}", scope)
    return scope["run"]


def pgn_jobs(path, bulletchess):
    """Each reads every game with its tags, and lists the moves."""

    def ours():
        for game in coachwhip.read_pgn(path):
            game.position.move_stack  # noqa: B018

    def python_chess():
        with open(path) as file:
            while game := chess.pgn.read_game(file):
                list(game.mainline_moves())

    def bullet():
        with bulletchess.pgn.PGNFile.open(str(path)) as file:
            while game := file.next_game():
                game.moves  # noqa: B018

    return [ours, python_chess, bullet] if bulletchess else [ours, python_chess]


def compare(name, jobs, count):
    """Coachwhip's speed as a multiple of each peer's. A quick job gets more rounds, to warm its caches too."""
    best = [
        min(times)
        for times in zip(
            *[[race(run, rounds=2 if run is jobs[1] else 10)[0] for run in jobs] for _ in range(2)],
            strict=True,
        )
    ]
    ratios = [seconds / best[0] for seconds in best[1:]]
    show(name, f"{best[0] / count * 1e9:8.0f} ns" + "".join(f"{ratio:13.2f}x" for ratio in ratios))
    return ratios


def main(folder):
    bulletchess = None
    if find_spec("bulletchess"):
        import bulletchess
    games = list(random_games())
    libraries = [coachwhip, chess, *([bulletchess] if bulletchess else [])]
    rows = [cases(lib, games) for lib in libraries]

    def time_calls(calls):
        for name, (usual, bullet) in calls.items():
            entries = zip(libraries, (usual, usual, bullet), rows, strict=False)
            yield compare(name, [job(*entry) for entry in entries if entry[1]], len(rows[0]))

    def sum_up(results):
        show(
            "  geometric mean against python-chess",
            f"{geometric_mean(ratios[0] for ratios in results):24.2f}x",
        )
        if raced := [ratios[1] for ratios in results if ratios[1:]]:
            show("  ahead of bulletchess", f"{sum(ratio > 1 for ratio in raced)} of {len(raced)}")

    show("", f"{'Coachwhip':>11}{'python-chess':>14}{'bulletchess':>14}")
    path = folder / "games.pgn"
    path.write_text("".join(f"{chess.pgn.Game.from_board(game)}\n\n" for game in games) * PGN_COPIES)
    sum_up([*time_calls(CALLS), compare("read PGN, a game", pgn_jobs(path, bulletchess), GAMES * PGN_COPIES)])
    sum_up(list(time_calls(MORE_CALLS)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""Fetches the public files that the tests read, each at a pinned commit: `python .ci/fetch_data.py [FOLDER]`.

FOLDER is ../shared/data by default. It needs git and python-chess. The files keep their own licences, several
the GPL, and so are no part of this repository.
"""

import io
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import chess.pgn
import chess.polyglot

ODD_GAMES = """
    backslash_header black2move castling comment_before_moves empty_body multiple newline no_moves
    no_moves_but_comment_followed_by_termination_marker no_moves_but_game_termination_multiple
    no_moves_two_games no_result non_ascii square_bracket_in_header threefold_repetition
    unescaped_quote_header variations"""
ODD_GAMES_OF_PYTHON_CHESS = """
    antichess-programfox chessbase-empty-line saturs-jannlee-zh-lichess uci-moves utf8-bom"""
REAL_GAMES = """
    anastasian-lewis cutechess-fischerrandom kasparov-deep-blue-1997 molinari-bordais-1979
    nepomniachtchi-liren-game1 stockfish-learning"""

# For each repository and commit, its files and their places here. A place that ends in / is a folder.
SOURCES = {
    "AndyGrant/Ethereal 0e47e9b67f345c75eb965d9fb3e2493b6a11d09a": {
        "src/perft/standard.epd": "perft/",
        "src/perft/fischer.epd": "perft/chess960.epd",
    },
    "ChrisWhittington/Chess-EPDs ba11f9145e7a249d3d202b3d7528c745972dd5eb": {
        "perft.epd": "perft/special.epd",
        "perft-marcel.epd": "perft/random.epd",
        "ferdy_perft_enpassant_1.epd": "perft/en-passant.epd",
        "ferdy_perft_double_checks.epd": "perft/double-checks.epd",
    },
    "Disservin/chess-library 1aafb2eb8786933b58f4d129f30adce91036a491": {
        f"tests/pgns/{name}.pgn": "pgn/odd/" for name in ODD_GAMES.split()
    },
    "Disservin/fastchess 74deac23aadc6718fa0f8e24ac95d16392d79444": {
        "app/tests/data/syzygy_wdl5_incomplete/KBNvKN.rtbw": "syzygy/5/"
    },
    "fsmosca/STS-Rating 4e36977090c3a93ea57d5f34e13e42df422634d3": {
        "STS1-STS15_LAN_v3.epd": "tactics/sts-v3.epd",
        "epd/STS1-STS15_LAN_v6.epd": "tactics/sts-v6.epd",
    },
    "jdart1/arasan-chess 36774cd7581685491ad0e0f77ec7b3a0a5763376": {"tests/wacnew.epd": "tactics/wac.epd"},
    "lichess-org/chess-openings 51b886249b9e418498d25b6e39b926c3de99c29a": {"[a-e].tsv": "openings/eco/"},
    "niklasf/python-chess 9c24454dcea4f8a30259d811a2f10b26e911deb4": {
        "data/endgame.epd": "syzygy/",
        "data/polyglot/lasker-trap.bin": "polyglot/",
        "data/syzygy/regular/*.rtb[wz]": "syzygy/3-4/",
        **{f"data/pgn/{name}.pgn": "pgn/odd/" for name in ODD_GAMES_OF_PYTHON_CHESS.split()},
        **{f"data/pgn/{name}.pgn": "pgn/real/" for name in REAL_GAMES.split()},
    },
    "niklasf/shakmaty 2e7bd0e534eb63abc8026da2391359891347786e": {
        "shakmaty/tests/tricky.perft": "perft/",
        "pgn-reader/benches/lichess_db_1000k.pgn": "pgn/real/lichess-2025-05.pgn",
    },
    "official-stockfish/books 33185e117fc26e4f6d01610236bcdf71e6edae5b": {"8moves_v3.pgn.zip": "openings/"},
    "vondele/matetrack c88991a2558b326e2119ca0e5cc9554d60e559ab": {
        "matetrack.epd": "tactics/",
        "mates2000.epd": "tactics/",
    },
}
LEAST_GAMES = 3  # that must play a move for it to be in the book


def fetch(source: str, places: dict[str, str], folder: Path) -> None:
    repository, commit = source.split()
    with tempfile.TemporaryDirectory() as checkout:
        for words in (
            ["init", "-q"],
            ["remote", "add", "origin", f"https://github.com/{repository}"],
            ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in places)],
            ["fetch", "-q", "--depth=1", "--filter=blob:none", "origin", commit],
            ["-c", "core.autocrlf=false", "checkout", "-q", commit],
        ):
            subprocess.run(["git", "-C", checkout, *words], check=True)
        for pattern, place in places.items():
            if not (paths := list(Path(checkout).glob(pattern))):
                raise SystemExit(f"{repository} has no {pattern}")
            for path in paths:
                target = folder / (place + path.name if place.endswith("/") else place)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)


def polyglot_book(games: str) -> bytes:
    """Each move weighs as many as the games that play it. None of these openings has a promotion."""
    played: Counter[tuple[int, int]] = Counter()
    stream = io.StringIO(games)
    while game := chess.pgn.read_game(stream):
        board = game.board()
        for move in game.mainline_moves():
            target = chess.parse_square(board.uci(move, chess960=True)[2:4])  # a king castles onto its rook
            played[chess.polyglot.zobrist_hash(board), move.from_square << 6 | target] += 1
            board.push(move)
    entries = sorted((key, -count, move) for (key, move), count in played.items() if count >= LEAST_GAMES)
    return b"".join(struct.pack(">QHH4x", key, move, -count) for key, count, move in entries)


def main(folder: Path) -> None:
    if folder.exists():
        raise SystemExit(f"{folder} exists, and is left as it is")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / "data"
        for source, places in SOURCES.items():
            fetch(source, places, draft)
        for path in draft / "perft/special.epd", draft / "perft/random.epd":
            path.write_bytes(path.read_bytes().replace(b"\0", b""))
        games = zipfile.Path(draft / "openings/8moves_v3.pgn.zip", "8moves_v3.pgn").read_text()
        (draft / "polyglot/8moves.bin").write_bytes(polyglot_book(games))
        shutil.copytree(draft, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared" / "data")

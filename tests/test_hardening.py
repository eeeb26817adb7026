"""Random and half-valid input. CI runs this against a build with bounds checks and sanitizers too."""

import random

import chess
from fuzz import try_fen, try_move, try_pgn
from hypothesis import given
from hypothesis import strategies as st
from support import TRICKY

FEN_WORDS = [
    "w",
    "b",
    "KQkq",
    "AHah",
    "Bg",
    "-",
    "e3",
    "d6",
    "a1",
    "0",
    "99",
    "150",
    "1000000",
    "-1",
    "é",
    "/",
]
PGN_WORDS = [
    *(
        "e4",
        "e5",
        "Nf3",
        "O-O",
        "0-0-0",
        "exd5",
        "e8=Q",
        "--",
        "1.",
        "1...",
        "2",
        "1-0",
        "*",
        "½",
        "$1",
        "!?",
        "e.p.",
        "Sf3",
        "Pf3",
        "E2E4",
        "e2",
        "d4",
        "+-",
        "[/pgn]",
        "♘f3",
    ),
    *(
        "(",
        ")",
        "{",
        "}",
        ";",
        "%",
        "[",
        "]",
        '"',
        "\\",
        '"]',
        " ",
        " ",
        "\n",
        "\n\n",
        '[Event "',
        '[Variant "chess960"]',
        "\0",
    ),
    *(f'[FEN "{fen}"]' for fen in TRICKY[1:3]),
]
UCI_WORDS = [
    *(
        "startpos",
        "fen",
        "moves",
        "e2e4",
        "e7e5",
        "O-O",
        "0000",
        "a7a8q",
        "searchmoves",
        "ponder",
        "infinite",
        "name",
        "value",
    ),
    *(
        "wtime",
        "btime",
        "winc",
        "movestogo",
        "depth",
        "nodes",
        "mate",
        "movetime",
        "MultiPV",
        "UCI_Chess960",
        "UCI_ShowWDL",
    ),
    *("0", "1", "3", "-5", "1e999", "nan", "9" * 5000, "true", "é", "'", "\t", *TRICKY),
]


@st.composite
def fens(draw):
    cells = draw(
        st.lists(
            st.sampled_from("1" * draw(st.sampled_from([3, 20, 200])) + "PNBRQpnbrq"),
            min_size=64,
            max_size=64,
        )
    )
    for king in "Kk":
        cells[draw(st.integers(0, 63))] = king
    rows = ["".join(cells[start : start + 8]) for start in range(0, 64, 8)]
    rows[0], rows[7] = (row.replace("P", "R").replace("p", "r") for row in (rows[0], rows[7]))
    return " ".join(
        ["/".join(rows), draw(st.sampled_from("wb")), *draw(st.lists(st.sampled_from(FEN_WORDS), max_size=4))]
    )


@given(fens() | st.text(), st.booleans())
def test_any_fen_is_refused_or_played_by_the_rules(fen, chess960):
    position = try_fen(fen, chess960)
    board = position and chess.Board(position.fen(), chess960=chess960)
    if position and not board.status() & chess.STATUS_IMPOSSIBLE_CHECK:
        assert sorted(map(str, position.legal_moves)) == sorted(map(str, board.legal_moves))


@given(st.text("KQRBNOabcdefgh12345678x=+#-.p0♘(", max_size=9) | st.text(max_size=6))
def test_any_move_is_refused_or_legal(text):
    try_move(text)


@given(st.lists(st.sampled_from(PGN_WORDS), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_pgn_is_read_and_written_back(data):
    try_pgn(data)


def test_every_go_is_answered_whatever_else_is_said(uci):
    rng, searches = random.Random(21), 0
    for _ in range(1200):
        command = rng.choice(
            [
                "position",
                "position fen",
                "position startpos moves",
                "go",
                "setoption name",
                "d",
                "eval",
                "moves",
                "?",
            ]
        )
        uci.send(" ".join([command, *rng.choices(UCI_WORDS, k=rng.randint(0, 4))]) + "; stop")
        searches += command == "go"
    lines = uci.rest()
    assert sum(line.startswith("bestmove") for line in lines) == searches
    assert [line for line in lines if "internal fault" in line] == []

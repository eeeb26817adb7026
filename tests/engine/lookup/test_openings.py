import csv

import chess
from support import ROOT, data

from coachwhip.engine import Position
from coachwhip.engine.lookup.openings import opening_moves, opening_of


def after(moves, **options):
    position = Position(**options)
    for san in moves.split():
        position.push_san(san)
    return position


def rows_of(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


ROWS = rows_of(ROOT / "engine" / "lookup" / "openings.tsv")


def test_the_commonest_moves_come_first_and_odd_ones_are_absent():
    first = [str(move) for move in opening_moves(Position())]
    assert first[:2] == ["e2e4", "d2d4"] and not {"a2a4", "h2h3", "g1h3", "g2g4"} & set(first)
    assert opening_moves(after("a4")) == {}


def test_a_game_has_the_name_of_its_last_named_position_by_any_order_of_moves():
    assert opening_of(after("e4 e5 f4 a6 a3")) == ("C30", "King's Gambit")
    assert opening_of(after("c4 e6 Nc3 Nf6 d4 Bb4 h3")).name == "Nimzo-Indian Defence"
    assert opening_of(after("e4 c5 c3")).family == "Sicilian Defence"
    assert opening_of(after("a4 a5")) is None


def test_a_line_of_no_weight_is_named_but_never_offered():
    assert opening_of(after("e4 e5 Nf3 f6")).name == "Damiano Defence"
    assert "f7f6" not in map(str, opening_moves(after("e4 e5 Nf3")))


def test_castling_is_offered_in_chess960s_form_too():
    assert "e1h1" in map(str, opening_moves(after("e4 e5 Nf3 Nc6 Bb5 Nf6", chess960=True)))


def test_every_line_is_in_exact_san_and_rows_that_transpose_agree():
    assert len(ROWS) >= 200
    for row in ROWS:
        board = chess.Board()
        assert [board.san_and_push(board.parse_san(san)) for san in row["moves"].split()] == row[
            "moves"
        ].split()
        assert opening_of(after(row["moves"])) == (row["eco"], row["name"])


def test_the_codes_agree_with_lichesss_table_to_the_tens():
    theirs = {}
    for path in data("openings/eco").glob("*.tsv"):
        for row in rows_of(path):
            moves = " ".join(word for word in row["pgn"].split() if not word[0].isdigit())
            theirs[after(moves).board_fen()] = row["eco"]
    shared = [(row, theirs[fen]) for row in ROWS if (fen := after(row["moves"]).board_fen()) in theirs]
    assert len(shared) > 200
    assert [row for row, eco in shared if row["eco"][:2] != eco[:2]] == []

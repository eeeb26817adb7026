import io

import pytest
from support import data

from coachwhip.engine import InvalidFenError
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.games.positions import read_games, read_positions

BOARD = "6k1/5ppp/8/8/8/8/8/R3K3 w"


def record(line):
    (found,) = read_epd(io.StringIO(line))
    return found


@pytest.mark.parametrize(
    "line",
    [
        f'{BOARD} - - bm Ra8 +; id "a";',
        f'{BOARD} - - bm Ra8+ id "a"',
        f'{BOARD} - - id "a" bm Ra8#!',
        f"{BOARD} - - ; bm Ra8 + ? ; id a ",
        f"{BOARD} - -0 1 ; BM a1a8; ID a",
        f"{BOARD}\t-\t-\tbm 1.Ra8;id a",
        f"1. {BOARD} bm Ra8; id a",
        f'My suite, 1/2/2024\n# note\n\n// note\n"{BOARD} - - 0 1", bm Ra8; id a',
    ],
)
def test_epd_as_people_type_it_reads_as_clean_epd(line):
    found = record(line)
    assert found.position.fen() == f"{BOARD} - - 0 1" and found.operations["id"] == "a"
    assert [move.uci() for move in found.moves("bm")] == ["a1a8"] and found.moves("am") == []


def test_free_text_and_moves_are_not_taken_for_operations():
    found = record('4k3/8/8/8/8/8/2PP4/4K3 w - - bm d4 c4 c0 "a; \\"b\\""; c1 I am told; pv d4 Kd7 d5; draw')
    assert found.operations == {
        "bm": "d4 c4",
        "c0": 'a; "b"',
        "c1": "I am told",
        "pv": "d4 Kd7 d5",
        "draw": "",
    }
    assert len(found.moves("pv")) == 3
    assert record(f"{BOARD} - - bm Ra8; Ra7; Kd2; c1 x").operations == {"bm": "Ra8 Ra7 Kd2", "c1": "x"}


def test_the_counters_may_be_operations():
    assert record("4k3/8/8/8/8/8/8/R3K3 w - - hmvc 98; fmvn 80;").position.fen().endswith(" 98 80")


def test_a_bad_line_is_named_and_may_be_skipped():
    text, errors = f"{BOARD}\n6k1/5ppp/8/8/8/8/R3K3 w - -\n{BOARD} - - bm Ra9", []
    with pytest.raises(InvalidFenError, match=":2: the board needs 8 ranks"):
        list(read_epd(io.StringIO(text)))
    _, last = read_epd(io.StringIO(text), on_error=errors.append)
    assert len(errors) == 1
    with pytest.raises(ValueError, match=":3: bm Ra9"):
        last.moves("bm")


@pytest.mark.parametrize("name", ["openings/FRC_openings.epd", "perft/chess960.epd"])
def test_chess960_lines_keep_their_rights_without_being_told(name):
    told = [found.position.castling_rights for found in read_epd(data(name), chess960=True)]
    assert [found.position.castling_rights for found in read_epd(data(name))] == told and len(told) == 960


def test_a_file_is_pgn_or_epd_by_its_content(tmp_path):
    (tmp_path / "a.epd").write_text(f'Puzzles\n[FEN "{BOARD}"]\n{{\n{BOARD}}}\n1. Ra8# 1-0')
    (tmp_path / "b.pgn").write_text(f"Puzzles\n{BOARD} - - bm Ra8#")
    for path in tmp_path.iterdir():
        (puzzle,) = read_positions(path, puzzles=True)
        assert (puzzle.position.fen(), puzzle.operations) == (f"{BOARD} - - 0 1", {"bm": "Ra8#"})
    assert next(read_positions(tmp_path / "a.epd")).position.is_checkmate()
    assert [game.position.fen() for game in read_games(tmp_path / "b.pgn")] == [f"{BOARD} - - 0 1"]

import json

import pytest
from support import as_json, output, refusal, run, script_engine

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"


def suite(folder, *lines):
    (folder / "s.epd").write_text("".join(f"{line}\n" for line in lines))
    return folder / "s.epd"


def test_solve_knows_best_moves_avoided_moves_and_mates(tmp_path):
    fen = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -"
    tasks = ["bm Qg8+ Qa4", "am Qg8+", "dm 2", "bm #1", "bm #3", "am Qa4"]
    (tmp_path / "s.epd").write_text("".join(f'{fen} {task}; id "{task}";\n' for task in tasks))
    assert as_json("solve", tmp_path / "s.epd", "--nodes", 30_000) == {
        "positions": 6,
        "solved": 4,
        "failed": ["am Qg8+", "bm #1"],
    }


def test_a_mate_is_seen_after_the_pv(tmp_path):
    engine = script_engine(tmp_path, "e", "print('info pv a1a8 score mate 1'); print('bestmove a1a8')")
    assert as_json("solve", suite(tmp_path, f"{BACK_RANK} dm 1;"), "--engine", engine)["solved"] == 1


def test_points_are_added_up(tmp_path):
    path = suite(
        tmp_path,
        f'{BACK_RANK} bm Ra8; c0 "Ra8#=10, Ra7=3, Kd1=1";',
        f'{BACK_RANK} bm Ra8; c8 "100 46"; c9 "a1a8 a1a7";',
        f'{BACK_RANK} bm Ra7; c7 "Ra7 Ra8#"; c8 "10 2";',
        '7k/P7/8/8/8/8/8/R3K3 w - - bm a8=Q; c0 "a8=Q+=10, a8=R+=5, Nf3=4";',
        f'{BACK_RANK} bm Ra8; c0 "depth=20, eval=300";',
    )
    engine = script_engine(tmp_path, "e", "print('bestmove', 'a7a8r' if board.piece_at(48) else 'a1a7')")
    done = run("solve", path, "--engine", engine, "--json")
    result = json.loads(done.stdout)
    assert (result["solved"], result["points"], result["max_points"]) == (1, 3 + 46 + 10 + 5, 130)
    assert done.stderr.count("left out") == 1 and "s.epd:4: the points for Nf3" in done.stderr
    assert output("solve", path, "--engine", engine).endswith("Points: 64 of 130 (49.2%)\nSolved: 1 of 5\n")


def test_an_engine_that_cannot_start_has_no_score(tmp_path):
    (tmp_path / "e.py").write_text("x = 1")
    assert "no function move" in refusal(
        "solve", suite(tmp_path, f"{BACK_RANK} dm 1;"), "--engine", tmp_path / "e.py"
    )


@pytest.mark.parametrize(
    ("on_go", "cause"), [("sys.exit(3)", "status 3"), ("print('bestmove a1h8')", "a1h8")]
)
def test_a_forfeit_is_more_than_a_miss(tmp_path, on_go, cause):
    engine = script_engine(tmp_path, "e", on_go)
    done = run("solve", suite(tmp_path, f'{BACK_RANK} dm 1; id "one";'), "--engine", engine, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["failed"] == ["one"]
    assert "forfeits one" in done.stderr and cause in done.stderr


def test_an_id_is_no_line_of_the_protocol(tmp_path, uci):
    path = suite(tmp_path, *(f'{BACK_RANK} bm Kd1; id "{name}";' for name in ("bestmove a1a1", "\x1b[2J")))
    first, second, _ = uci.ask(f'solve "{path}" --nodes 1000', "Solved")
    assert first.startswith("info string bestmove a1a1") and second.startswith(r"\x1b[2J")


def test_puzzles_come_from_pgn_too(tmp_path):
    games = [f'[FEN "{BACK_RANK} 0 1"]\n\n1. {move} *\n' for move in ("Ta8#", "Ta7")]
    result = as_json("solve", suite(tmp_path, *games), "--language", "de", "--nodes", 1000)
    assert result["solved"] == 1 and result["failed"][0].endswith("game 2")


def test_a_bad_line_is_reported_and_skipped(tmp_path):
    lines = [f"{BACK_RANK} {task}" for task in ("draw", "bm Nf3", "dm soon", "bm Ra8 + ;")]
    done = run("solve", suite(tmp_path, *lines), "--nodes", 1000)
    assert (done.returncode, done.stdout) == (1, "Solved: 1 of 1\n")
    assert all(f"s.epd:{number}: " in done.stderr for number in (1, 2, 3))
    assert "nothing to solve" in refusal("solve", suite(tmp_path, *lines[:3]))

from support import as_json


def test_solve_knows_best_moves_avoided_moves_and_mates(tmp_path):
    fen = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -"
    tasks = ["bm Qg8+ Qa4", "am Qg8+", "dm 2", "bm #1", "bm #3", "am Qa4"]
    (tmp_path / "s.epd").write_text("".join(f'{fen} {task}; id "{task}";\n' for task in tasks))
    assert as_json("solve", tmp_path / "s.epd", "--nodes", 30_000) == {
        "positions": 6,
        "solved": 4,
        "failed": ["am Qg8+", "bm #1"],
    }

import pytest
from support import as_json, output, refusal, run, start


def test_the_three_formats_of_placements():
    lines = output("placements", "3×3", "rkk").splitlines()
    assert (
        lines[:6] == ["Solution 1", "- R -", "- - -", "K - K", "", "Solution 2"]
        and lines[-1] == "Total solutions: 4"
    )
    done = run("placements", "3X3", "2K,R", "--format", "fen")
    assert (
        "K1K/3/1R1" in done.stdout.splitlines()
        and done.stdout.count("\n") == 4
        and "Total solutions: 4" in done.stderr
    )
    assert (
        '{"K": ["a3", "c3"], "R": ["b1"]}'
        in output("placements", "3x3", "KKR", "--format", "jsonl").splitlines()
    )
    assert output("placements", "2x28", "K", "--format", "fen").splitlines()[10] == "10K17/28"
    assert output("placements", "2x28", "K", "--format", "jsonl").splitlines()[27] == '{"K": ["ab2"]}'


def test_a_long_listing_is_numbered_and_the_same_on_any_threads():
    listings = [
        output("placements", "7x7", "KKQQBBN", "--limit", 12_345, "--threads", threads) for threads in (1, 2)
    ]
    boards = listings[0].split("\n\n")
    assert [board.split("\n")[0] for board in boards[:-1]] == [f"Solution {n}" for n in range(1, 12_346)]
    assert len({board.partition("\n")[2] for board in boards}) == 12_346 and boards[-1].endswith(
        "Shown: 12345\n"
    )
    assert boards[:-1] == listings[1].split("\n\n")[:-1]


def test_rookbishop_in_each_mode():
    assert "Round 3: tails, dice 11: right to a1" in output("rookbishop", "--throws", "T8,T6,T11")
    game = as_json("rookbishop")
    assert as_json("rookbishop", "--seed", game["seed"]) == game and {
        "round",
        "coin",
        "dice",
        "square",
    } <= set(game["rounds"][0])
    assert as_json("rookbishop", "--exact", "--rounds", 1)["fraction"] == "29/36"
    odds = as_json("rookbishop", "--games", 1000, "--seed", 1)
    assert odds["interval"][0] < odds["probability"] == odds["rook_wins"] / 1000 < odds["interval"][1]
    assert "15  11.19% ######\n" in output("rookbishop", "--exact")


@pytest.mark.parametrize("words", ["3 4 KKR", "3 x 4 2 K R", "3,4 2K,R"])
def test_the_size_may_be_several_words(words):
    assert output("placements", *words.split(), "--format", "fen").splitlines()[0] == "R3/3K/1K2"


@pytest.mark.parametrize(
    "answers", ["3\n3\nKKR\n", "\ufeff3\r\n\r\n 3 \r\nk k r", "3x3\nKKR\n", "3 3 2K,R\n"]
)
def test_the_answers_may_be_piped_in(answers):
    done = run("placements", "--count", stdin=answers)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_a_question_comes_again_after_a_typo():
    done = run("placements", "--count", stdin="three\n33\n3\n3w\n3\nKKP\nKKR\n")
    assert done.stdout == "4\n"
    for line, typo in zip(done.stderr.splitlines(), ["'three'", "'33'", "'3w'", "pawn"], strict=True):
        assert typo in line


@pytest.mark.parametrize(
    ("answers", "cause"), [("", "no rows"), ("3\n3\n", "no pieces"), ("y\n" * 99, "no rows")]
)
def test_piped_answers_that_never_come_right_are_refused(answers, cause):
    assert cause in refusal("placements", stdin=answers)


def test_a_hopeless_count_tells_a_log_so():
    with start("placements", "32x32", "32Q", "--count", "--threads", 1) as process:
        assert process.stderr.readline().endswith(b" years left\n")


def test_every_result_of_rookbishop_names_its_rule():
    for mode in (["--seed", 1], ["--exact"], ["--games", 10]):
        assert "\nRule: sight (" in output("rookbishop", "--rule", "sight", *mode)
        assert as_json("rookbishop", *mode)["rule"] == "landing"


def test_rookbishop_with_labels():
    start, *rounds, _ = output("rookbishop", "--throws", "T8,H6,T11", "--format", "labels").split("\n\n")
    assert start.splitlines()[2:] == [
        *(" ".join(f"{file}{rank}" for file in "abcdefgh") for rank in (8, 7, 6, 5, 4)),
        "a3 b3 c3 Bishop d3 e3 f3 g3 h3",
        "a2 b2 c2 d2 e2 f2 g2 h2",
        "a1 b1 c1 d1 e1 f1 g1 h1 Rook",
    ]
    assert [played.splitlines()[0] for played in rounds] == [
        "Rook Col: h, Row: 1 Round: 1 Direction: Tails NumberOfMoves: 8",
        "Rook Col: h, Row: 1 Round: 2 Direction: Heads NumberOfMoves: 6",
        "Rook Col: h, Row: 7 Round: 3 Direction: Tails NumberOfMoves: 11",
    ]
    assert rounds[2].splitlines()[2] == "a7 b7 c7 Rook d7 e7 f7 g7 h7"


def test_a_gui_sets_the_starting_squares(uci):
    squares = "setoption name RookBishop Rook value A2; setoption name RookBishop Bishop value g5"
    lines = uci.ask(f"{squares}; setoption name Run RookBishop", "info string The ")
    assert "info string Start: rook on a2, bishop on g5; rule landing" in lines
    lines = uci.ask(
        "setoption name RookBishop Rook value z9; setoption name Run RookBishop", "info string error"
    )
    assert "'z9' is not a square" in lines[-1]

from support import as_json, output, run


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

import json
import shutil
import signal

import chess.pgn
import pytest
from support import PATIENCE, STORED, as_json, is_running, output, refusal, run, script_engine, start, until

from coachwhip.engine import Position, read_pgn
from coachwhip.uci.client.spec import Spec, parse_spec
from coachwhip.uci.match.clock import Clock, parse_time_control
from coachwhip.uci.match.players import Allowance, GreedyPlayer
from coachwhip.uci.match.ratings import elo_with_error, log_likelihood_ratio

FIRST_MOVE = "def move(position):\n    return min(position.legal_moves, key=str)\n"


def bot(folder, name, source):
    (folder / name).write_text(source)
    return folder / name


def games_of(path):
    return sorted((int(game.tags["Round"]), game.tags["White"], game.san_moves()) for game in read_pgn(path))


@pytest.mark.parametrize(
    ("pairs", "bounds", "llr"),
    [
        ([365, 16618, 36229, 16974, 390], (0, 2), 2.25),
        ([127, 4883, 10712, 5150, 104], (-1.75, 0.25), 3.01),
        ([0, 0, 0, 0, 5550], (0, 5), 111.82),
    ],
)
def test_the_sprt_gives_the_values_of_fastchess(pairs, bounds, llr):
    assert log_likelihood_ratio(pairs, *bounds) == pytest.approx(llr, abs=0.01, rel=0.001)


def test_elo_gives_the_values_of_fastchess():
    assert elo_with_error([0, 1, 10, 25, 64]) == pytest.approx((346.12, 59.06), abs=0.01)
    assert elo_with_error([0, 0, 4]) == (None, None)


@pytest.mark.parametrize("counts", [[0, 1, 0], [0, 40, 0], [0, 0, 7, 0, 0], [0, 0, 0, 3, 0]])
def test_outcomes_that_are_all_alike_give_no_error_bar(counts):
    elo, error = elo_with_error(counts)
    assert elo is not None and error is None


def test_one_drawn_game_claims_no_precision():
    assert output("match", "random", "random", "--games", 1, "--max-moves", 1).endswith(
        "Elo +0.0 ± unknown\n"
    )


def test_a_clock_adds_increments_and_periods():
    clock = Clock.start(parse_time_control("2/1:00+1")).after_move(10)
    assert (clock.left, clock.moves_to_go) == (51, 1) and (
        clock.after_move(50).left,
        clock.after_move(50).moves_to_go,
    ) == (62, 2)


def test_a_players_word(tmp_path):
    path = str(bot(tmp_path, "my engine=1", ""))
    assert parse_spec(path) == Spec((path,)) and parse_spec(f"{path} Hash=8") == Spec(
        (path,), (("Hash", "8"),)
    )
    assert parse_spec(r'C:\e.exe --a=1 "Move Overhead"=5 Path="a b"') == Spec(
        (r"C:\e.exe", "--a=1"), (("Move Overhead", "5"), ("Path", "a b"))
    )


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("6k1/5ppp/8/7n/8/8/q5B1/4R1K1 w", "e1e8"),
        ("8/8/3k4/8/8/q7/1PP5/1R2K3 w", "b1d1"),
        ("7k/7p/8/8/8/q1n5/1P6/7K w", "b2a3"),
    ],
)
def test_greedy_mates_else_checks_else_takes_the_most(fen, move):
    player = GreedyPlayer()
    player.new_game("1", False)
    assert player.move(Position(fen), Allowance()).move == move


@pytest.mark.parametrize(
    ("source", "reason", "shown"),
    [
        ("def move(position):\n    return 1 / 0", "crash", "line 2, in move"),
        ("def move(position):\n    raise SystemExit", "crash", "SystemExit"),
        ("import os\ndef move(position):\n    os._exit(3)", "crash", "status 3"),
        ("def move(position):\n    return input()", "crash", "EOFError"),
        ("def move(position:", "crash", "SyntaxError"),
        ("x = 1", "crash", "no function move"),
        ("def move(position):\n    while True: pass", "timeout", "no answer"),
        ("def move(position):\n    return [1]", "illegal_move", "[1]"),
        ("def move(position):\n    return 'a1a5'", "illegal_move", "a1a5"),
        ("def move(position):\n    return '0000'", "illegal_move", "0000"),
    ],
)
def test_a_failing_python_player_loses_and_the_match_goes_on(tmp_path, source, reason, shown):
    done = run(
        "match",
        bot(tmp_path, "bad.py", source),
        "random",
        "--json",
        "--movetime",
        0.3 if reason == "timeout" else 30,
    )
    result = json.loads(done.stdout)
    assert result["forfeits"] == [{"game": game, "player": "bad", "reason": reason} for game in (1, 2)]
    assert result["losses"] == 2 and shown in done.stderr and "Position: rnbqkbnr" in done.stderr


def test_a_python_player_may_print_import_and_start_slowly(tmp_path):
    bot(tmp_path, "helper.py", FIRST_MOVE)
    source = "import time, helper\ntime.sleep(1.3)\ndef move(p):\n    print('{hi', len(p.move_stack))\n    m = helper.move(p)\n    p.push(m)\n    return m"
    done = run("match", bot(tmp_path, "good.py", source), "random", "--games", 1, "--max-moves", 3, "--json")
    assert json.loads(done.stdout)["forfeits"] == [] and "{hi 4" in done.stderr


@pytest.mark.parametrize(
    ("on_go", "reason"),
    [
        ("os.abort()", "crash"),
        ("time.sleep(99)", "timeout"),
        ("while 1: print('info')", "timeout"),
        ("print('bestmove a1a8')", "illegal_move"),
    ],
)
def test_a_failing_engine_loses(tmp_path, on_go, reason):
    result = as_json(
        "match", "random", script_engine(tmp_path, "bad", on_go), "--tc", 0.3 if reason == "timeout" else 60
    )
    assert result["wins"] == 2 and [forfeit["reason"] for forfeit in result["forfeits"]] == [reason] * 2


def test_an_engine_gets_the_clocks_and_may_crash_on_quit(tmp_path):
    on_go = "print(*words, file=sys.stderr); print('bestmove', min(board.legal_moves, key=str))"
    done = run(
        "match",
        script_engine(tmp_path, "e", on_go, "os.abort()"),
        "random",
        "--tc",
        "40/60+1",
        "--max-moves",
        2,
        "--games",
        1,
        "--json",
    )
    assert (
        json.loads(done.stdout)["forfeits"] == []
        and "go wtime 60000 btime 60000 winc 1000 binc 1000 movestogo 40" in done.stderr
    )


@pytest.mark.parametrize(
    ("score", "flag", "draws"), [("0", "--draw", 2), ("900 * (1 if board.turn else -1)", "--resign", 0)]
)
def test_adjudication(tmp_path, score, flag, draws):
    engine = script_engine(
        tmp_path,
        "e",
        f"print('info depth 1 score cp', {score}); print('bestmove', min(board.legal_moves, key=str))",
    )
    assert (
        as_json("match", engine, engine, flag, "500,2", "--movetime", 30, "--pgn", tmp_path / "m.pgn")[
            "draws"
        ]
        == draws
    )
    assert [(game.plies, game.tags["Termination"]) for game in read_pgn(tmp_path / "m.pgn")] == [
        (12, "adjudication")
    ] * 2


def test_two_lists_of_moves_are_refereed(tmp_path):
    white, black = bot(tmp_path, "w.txt", "1. f3\n2. g4\n"), bot(tmp_path, "b.txt", "e7e5, Qh4#")
    assert "0-1. Black wins by checkmate" in output("match", white, black)


@pytest.mark.parametrize("variant", [[], ["--chess960"]])
def test_engines_play_each_opening_with_both_colours_on_any_threads(tmp_path, variant):
    for threads in (1, 2):
        output(
            "match",
            "self",
            "self Hash=1",
            "--nodes",
            300,
            "--games",
            4,
            "--seed",
            1,
            "--concurrency",
            threads,
            "--pgn",
            tmp_path / f"{threads}.pgn",
            *variant,
        )
    assert games_of(tmp_path / "1.pgn") == games_of(tmp_path / "2.pgn")
    with open(tmp_path / "1.pgn") as file:
        games = sorted(iter(lambda: chess.pgn.read_game(file), None), key=lambda game: game.headers["Round"])
    starts = [game.headers.get("FEN") or str(list(game.mainline_moves())[:8]) for game in games]
    assert (
        starts[0] == starts[1] != starts[2] == starts[3]
        and games[0].headers["White"] == games[1].headers["Black"] == "Coachwhip"
    )
    assert all(
        not game.errors and game.end().board().result(claim_draw=True) == game.headers["Result"]
        for game in games
    )


def test_openings_come_from_a_file(tmp_path):
    output(
        "match",
        "random",
        "greedy",
        "--openings",
        bot(tmp_path, "o.pgn", "1. a4 h5 *"),
        "--pgn",
        tmp_path / "m.pgn",
    )
    assert [moves[:2] for _, _, moves in games_of(tmp_path / "m.pgn")] == [["a4", "h5"]] * 2
    done = run(
        "match", "random", "greedy", "--openings", bot(tmp_path, "o.epd", "k7/8/8/8/8/8/8/KQ6 w\nrubbish")
    )
    assert done.returncode == 1 and "o.epd:2" in done.stderr and "Game 2" in done.stdout


def test_the_pgn_has_scores_and_clocks_that_others_can_read(tmp_path):
    on_go = "print('info depth 7 score', 'cp 31' if board.turn else 'mate 4'); print('bestmove', min(board.legal_moves, key=str))"
    engine, path = script_engine(tmp_path, "e", on_go), tmp_path / "m.pgn"
    output("match", engine, engine, "--tc", "600+100", "--max-moves", 1, "--games", 1, "--pgn", path)
    with open(path) as file:
        theirs = list(chess.pgn.read_game(file).mainline())
    ours = next(read_pgn(path)).mainline()
    assert [node.comment.split()[0] for node in ours] == ["book"] * 8 + ["+0.31/7", "+M4/7"]
    for *_, white, black in (theirs, ours):
        assert (white.eval().white().score(), white.eval_depth(), black.eval().white().mate()) == (31, 7, -4)
        assert 600 < white.clock() <= 700 and 600 < black.clock() <= 700


def test_a_round_robin_has_a_crosstable_and_reports_repeats(tmp_path):
    bots = [bot(tmp_path, f"{name}.py", FIRST_MOVE) for name in "ab"] + [
        bot(tmp_path, "c.py", "def move(p): pass")
    ]
    lines = output("match", *bots, "--games", 4, "--movetime", 30).splitlines()
    assert [line.split()[:4] for line in lines[-5:-2]] == [
        ["1", "a", "6", "8"],
        ["2", "b", "6", "8"],
        ["3", "c", "0", "8"],
    ]
    assert lines[-5].split()[-3:] == ["-", "2", "4"] and "(6 repeated)" in lines[-1]


def test_an_sprt_stops_at_the_same_pair_on_any_threads():
    results = [
        as_json("match", "self", "random", "--nodes", 100, "--sprt", 0, 100, "--seed", 1, "--concurrency", n)
        for n in (1, 3)
    ]
    assert results[0] == results[1] and results[0]["sprt"]["accepted"] == "H1"


def test_an_unknown_or_refused_option_is_an_error():
    assert "no option 'Nope'" in refusal("match", "self Nope=1", "random")
    assert "Hash must be" in refusal("match", "self Hash=big", "random")


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_match(tmp_path, blow):
    source = f"""
import os, subprocess
def move(position):
    child = subprocess.Popen(["sleep", "200"])
    open({str(tmp_path / "pids")!r}, "w").write(f"{{os.getpid()}} {{child.pid}}")
    while True: pass
"""
    with start(
        "match", bot(tmp_path, "hang.py", source), "random", "--movetime", 200, "--games", 1
    ) as process:
        pids = until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text().split())
        process.send_signal(blow)
        assert process.wait(PATIENCE) == (130 if blow == signal.SIGINT else -9)
    until(lambda: not any(map(is_running, pids)))


def test_a_killed_match_resumes_with_no_game_lost_or_doubled(tmp_path):
    match, path = ["match", "greedy", "random", "--games", 150], tmp_path / "m.pgn"
    whole = as_json(*match, "--seed", 5, "--pgn", tmp_path / "whole.pgn")
    with start(*match, "--seed", 5, "--pgn", path) as process:
        until(lambda: path.exists() and path.read_text().count("[Event") > 5)
        process.kill()
    assert "already exists" in refusal(*match, "--pgn", path)
    assert "not from a match with these" in refusal(*match, "--pgn", path, "--resume", "--max-moves", 9)
    path.write_bytes(path.read_bytes()[:-40])
    assert as_json(*match, "--pgn", path, "--resume") == whole and games_of(path) == games_of(
        tmp_path / "whole.pgn"
    )


def test_a_match_file_cut_anywhere_keeps_its_whole_games(tmp_path):
    from coachwhip.uci.match.archive import open_archive

    whole = (STORED / "format-1-match.pgn").read_bytes()
    settings, second = (
        whole.split(b'CoachwhipMatch "')[1].split(b'"')[0].split()[2].decode(),
        whole.rindex(b"[Event"),
    )
    for cut in range(second, len(whole) - 2):
        (tmp_path / "m.pgn").write_bytes(whole[:cut])
        with open_archive(tmp_path / "m.pgn", True) as archive:
            assert len(list(archive.stored_games(settings))) == whole.count(b"[Event") - 1
        assert (tmp_path / "m.pgn").read_bytes() == whole[:second]


def test_a_stored_match_of_format_1_resumes(tmp_path):
    path = shutil.copy(STORED / "format-1-match.pgn", tmp_path)
    result = as_json(
        "match", "greedy", "random", "--tc", "60+1", "--max-moves", 4, "--games", 4, "--pgn", path, "--resume"
    )
    assert (result["games"], result["seed"]) == (4, 7) and [number for number, _, _ in games_of(path)] == [
        1,
        2,
        3,
        4,
    ]

import io
import json
import signal

import chess
import chess.pgn
import pytest
from support import output, refusal, run, script_engine, start

MATED = (
    '[White "Berg, Anna"]\n[Black "Ben"]\n\n1. e4 {mine} (1. d4 d5) e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n'
)
OTHERS = '[White "Cy"]\n[Black "Di"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
BROKEN = '[White "Ed"]\n\n1. e4 e5 2. Ke3 *\n\n'
QUICK = ("--nodes", 2000)


@pytest.fixture
def games(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(MATED + OTHERS)
    return path


def test_analyse_shows_lines_in_san_by_our_engine_or_another():
    for engine in ([], ["--engine", "self"]):
        said = output("analyse", "--fen", "r6k/6pp/7N/8/8/1Q6/8/6K1 w", "--depth", 10, *engine)
        assert "#2  1. Qg8+ Rxg8 2. Nf7#" in said and said.endswith("Best move: Qg8+\n")


def test_each_line_of_epd_is_a_position_and_a_bad_one_is_skipped():
    lines = (
        '6k1/5ppp/8/8/8/8/8/R3K3 w - - id "back rank";\n8/8/8/8/8/8/8/8 w - -\n7k/8/6Q1/8/8/8/8/K7 b - -\n'
    )
    done = run("analyse", "-", "--depth", 3, "--lines", 1, stdin=lines)
    assert done.stdout.startswith("back rank: 6k1/") and "Best move: Ra8#\nPosition 2" in done.stdout
    assert "stalemate" in done.stdout and "stdin:2" in done.stderr and done.returncode == 1


def test_stdout_is_the_pgn_and_stderr_has_a_summary_in_which_names_do_nothing():
    done = run("analyse", "-", *QUICK, stdin=MATED.replace("Ben", "Ben\x1b[2J"))
    game = chess.pgn.read_game(io.StringIO(done.stdout))
    blunder = list(game.mainline())[5]
    assert not game.errors and "mine" in done.stdout and game.variations[1].san() == "d4"
    assert blunder.nags == {chess.pgn.NAG_BLUNDER} and blunder.eval().white().mate() == 1
    assert len(blunder.parent.variations) == 2 and game.headers["Opening"] == "Bishop's Opening"
    assert "Game 1: Berg, Anna – Ben" in done.stderr and "\x1b" not in done.stderr
    assert "3...Nf6??      Allows mate in 1: 4. Qxf7#." in done.stderr
    assert max(map(len, done.stderr.splitlines())) < 80
    top, marks = (done.stderr.partition("White ┤")[2].splitlines()[at] for at in (0, 5))
    assert top.strip() == "▇▇▇▇" and marks.endswith("B") and len(marks) == len("White ┤") + 12


def test_json_is_a_line_a_game_by_our_engine_or_another(games):
    for engine in ([], ["--engine", "self", "--threads", 1]):
        first, second = map(json.loads, output("analyse", games, "--json", *QUICK, *engine).splitlines())
        assert list(first["white"]) == [
            "name",
            "accuracy",
            "average_loss",
            "inaccuracies",
            "mistakes",
            "blunders",
        ]
        assert (first["moves"][5]["refutation"], second["moves"][2]["mate"]) == (["Qxf7#"], -1)


def test_a_players_games_are_added_up_and_others_pass_unchanged(games, tmp_path):
    puzzles = tmp_path / "puzzles.pgn"
    done = run("analyse", games, "--output", games, "--player", "BEN", "--puzzles", puzzles, *QUICK)
    assert "Ben: 1 game (0 won, 0 drawn, 1 lost)" in done.stderr and "not reviewed: 1" in done.stderr
    assert "%eval" in games.read_text() and games.read_text().endswith("1. f3 e5 2. g4 Qh4# 0-1\n\n")
    puzzle = chess.pgn.read_game(io.StringIO(puzzles.read_text()))
    assert puzzle.end().board().is_checkmate() and "Puzzles: 1" in done.stderr and not done.stdout
    assert "Berg, Anna: 1 game (1 won" in run("analyse", games, "--player", "anna berg", *QUICK).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("FILE --lines 2", "--lines goes with a position"),
        ("FILE --chess960", "--chess960 goes with --fen"),
        ("FILE --fen 8/8", "not both"),
        ("--report r.html", "--report goes with a file of games"),
        ("--json", "--json goes with a file of games"),
        ("--language de", "--language goes with a file of games"),
        ("--engine self --threads 2", "Threads=N"),
        ("FILE --player Berg", "no game of 'Berg'; did you mean 'Berg, Anna'?"),
        ("FILE --puzzles FILE", "would replace the file of games"),
        ("FILE --json --output FILE", "would replace the file of games"),
        ("FILE --report x --puzzles x", "would replace that of --report"),
        ("FILE --engine random", "random is no UCI engine"),
    ],
)
def test_a_flag_that_does_not_apply_is_refused(games, words, cause):
    assert cause in refusal("analyse", *words.replace("FILE", games.name).split(), cwd=games.parent)
    assert games.read_text() == MATED + OTHERS and [path.name for path in games.parent.iterdir()] == [
        games.name
    ]


def test_a_broken_game_is_left_out_but_never_lost(games):
    games.write_text(BROKEN + OTHERS)
    done = run("analyse", games, *QUICK)
    assert done.returncode == 1 and done.stderr.count("left out") == 1 and "Cy" in done.stdout
    assert "2.Ke3" in refusal("analyse", games, "--output", games) and games.read_text() == BROKEN + OTHERS


@pytest.mark.parametrize(
    ("on_go", "flags", "cause"),
    [
        ("print('bestmove', next(iter(board.legal_moves)))", [], "gave no score"),
        ("print('info score cp 0\\nbestmove a1a1')", [], "gave no legal move"),
        ("sys.exit(3)", [], "exited with status 3"),
        ("", ["--puzzles", "puzzles.pgn"], "has no MultiPV"),
    ],
)
def test_an_engine_that_fails_is_named_and_nothing_is_written(games, on_go, flags, cause):
    engine = script_engine(games.parent, "Mock", on_go)
    assert cause in refusal(
        "analyse", games, "--engine", engine, "--output", "new.pgn", *flags, cwd=games.parent
    )
    assert sorted(path.name for path in games.parent.iterdir()) == ["Mock.mock", "games.pgn"]


def test_an_engine_with_no_line_or_a_wrong_one_still_gives_a_review(games):
    on_go = "print('info depth 1 score cp 150 pv a1a8 zz\\nbestmove', min(board.legal_moves, key=str))"
    engine = script_engine(games.parent, "Mock", on_go)
    review = json.loads(output("analyse", "-", "--json", "--engine", engine, stdin="1. h4 h5"))
    assert [(move["score"], move["verdict"]) for move in review["moves"]] == [
        (-150, "blunder"),
        (150, "blunder"),
    ]
    assert review["moves"][0]["best"][:2] == ["a3", "a5"]


def test_games_come_out_while_stdin_is_open_and_ctrl_c_writes_no_report(tmp_path):
    with start("analyse", "-", "--json", "--threads", 1, "--report", tmp_path / "r.html", *QUICK) as process:
        process.stdin.write(OTHERS.encode() * 8)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["black"]["name"] == "Di"
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode and not list(tmp_path.glob("*r.html*"))

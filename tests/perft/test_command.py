import shutil
import signal

import pytest
from support import KIWIPETE, STORED, output, refusal, run, script_engine, start, until

COUNTER = """
def count(board, depth, top=False):
    total = 0
    for move in [m for m in board.%s]:
        board.push(move)
        below = count(board, depth - 1) if depth > 1 else 1
        board.pop()
        total += below
        if top: print(f"{move}: {below}")
    return total
print("\\nNodes searched:", count(board, int(words[2]), True))
"""


def test_divide_is_printed_as_stockfish_does():
    lines = output("perft", 3, "--moves", "e2e4 e7e5").splitlines()
    assert lines[0] == "a2a3: 810" and lines[-2:] == ["", "Nodes searched: 24825"]


def test_a_wrong_count_in_a_suite_fails_with_its_line(tmp_path):
    (tmp_path / "é s.epd").write_text(
        f"{KIWIPETE} ;D1 48\r\n\r\n{KIWIPETE}; D1 48; D2 2038\r\n", encoding="utf-16"
    )
    done = run("perft", "--suite", tmp_path / "é s.epd")
    assert done.returncode == 1 and "s.epd:3: depth 2: expected 2038, counted 2039" in done.stdout


@pytest.mark.parametrize(
    ("moves", "finding"),
    [
        (
            "legal_moves if not board.is_en_passant(m)",
            "Moves: a2a4\nPosition: r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1\nMissing move: b4a3",
        ),
        ("pseudo_legal_moves", "Extra move: "),
        ("legal_moves if top or m.uci() != 'h3g2'", "Set up afresh it is right"),
    ],
)
def test_against_finds_another_generators_bug(tmp_path, moves, finding):
    done = run("perft", 3, "--fen", KIWIPETE, "--against", script_engine(tmp_path, "buggy", COUNTER % moves))
    assert done.returncode == 1 and finding in done.stdout


def test_against_a_right_engine_and_one_without_perft(tmp_path):
    assert "agrees" in output(
        "perft",
        "--suite",
        "--max-depth",
        2,
        "--against",
        script_engine(tmp_path, "right", COUNTER % "legal_moves"),
    )
    assert "go perft" in refusal(
        "perft", 2, "--against", script_engine(tmp_path, "plain", "print('bestmove e2e4')")
    )


def test_against_tries_every_position_before_going_deeper(tmp_path):
    (tmp_path / "s.epd").write_text(f"k7/8/8/8/8/8/8/K7 w ;D30 1\n{KIWIPETE} ;D30 1\n")
    engine = script_engine(
        tmp_path, "e", "assert int(words[2]) < 3" + COUNTER % "legal_moves if not board.is_en_passant(m)"
    )
    done = run("perft", "--suite", tmp_path / "s.epd", "--against", engine)
    assert done.returncode == 1 and "Missing move: b4a3" in done.stdout


@pytest.mark.parametrize("text", ["1. e4 a6 2. e5 *", f"{KIWIPETE}", f"{KIWIPETE} ;D5 193690690"])
def test_against_takes_any_positions(tmp_path, text):
    (tmp_path / "s.txt").write_text(text)
    engine = script_engine(tmp_path, "e", COUNTER % "legal_moves if not board.is_en_passant(m)")
    done = run("perft", "--suite", tmp_path / "s.txt", "--max-depth", 2, "--against", engine)
    assert done.returncode == 1 and "Missing move" in done.stdout


def test_a_suite_may_mix_in_chess960_and_bad_lines(tmp_path):
    shuffled = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9 ;D1 21 ;D2 528"
    (tmp_path / "s").write_text(f"{KIWIPETE} ;D2 2039\n{shuffled}\n{KIWIPETE} ;D1 x\n{KIWIPETE} ;D1 48")
    for flags, result in (([], "3 right, 0 wrong"), (["--against", "self"], "agrees")):
        done = run("perft", "--suite", tmp_path / "s", *flags)
        assert done.returncode == 1 and result in done.stdout and "s:3: 'D1 x'" in done.stderr


def test_against_names_what_an_engine_died_of(tmp_path):
    message = refusal("perft", 2, "--moves", "e2e4", "--against", script_engine(tmp_path, "e", "sys.exit(3)"))
    assert "status 3" in message and "position startpos moves e2e4; go perft 1" in message


def test_a_killed_count_resumes_from_its_checkpoint(tmp_path):
    path = tmp_path / "checkpoint"
    job = ["perft", 7, "--hash", 0, "--checkpoint", path]
    with start(*job, "--threads", 1) as process:
        until(lambda: path.exists() and path.read_bytes().count(b"\n") > 20)
        assert "another run" in refusal(*job)
        process.send_signal(signal.SIGKILL)
    path.write_bytes(path.read_bytes()[:-3])
    assert output("perft", 7, "--checkpoint", path).endswith("Nodes searched: 3195901860\n")
    before = path.read_bytes()
    assert "another job: perft 7" in refusal("perft", 6, "--checkpoint", path) and path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "job", "last_line"),
    [
        ("perft", ["perft", 7, "--fen", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w"], "Nodes searched: 178633661"),
        ("placements", ["placements", "7x7", "KKQQBBN", "--count", "--distinct"], "382990"),
    ],
)
def test_half_done_checkpoints_of_format_1_still_resume(tmp_path, name, job, last_line):
    path = shutil.copy(STORED / f"format-1-{name}.checkpoint", tmp_path)
    assert output(*job, "--checkpoint", path).splitlines()[-1] == last_line


def test_a_checkpoint_saved_again_as_utf_16_is_not_added_to(tmp_path):
    output("perft", 3, "--checkpoint", tmp_path / "c")
    (tmp_path / "c").write_text((tmp_path / "c").read_text(), encoding="utf-16")
    assert "UTF-8" in refusal("perft", 3, "--checkpoint", tmp_path / "c")


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    assert "not a checkpoint" in refusal("perft", 3, "--checkpoint", tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes"

"""Inputs that have broken engines, and the habits of real clients.

What any engine must do is in the cases of `coachwhip check`. The other tests ask for more.
"""

import re
import struct
import time

import chess
import chess.engine
import chess.polyglot
import pytest
from support import COMMAND, KIWIPETE, PATIENCE, Uci

from coachwhip.engine import Stop
from coachwhip.uci.check.attempt import attempt
from coachwhip.uci.check.cases import CASES
from coachwhip.uci.client.spec import Spec

INFO = r"info depth \d+ seldepth \d+ multipv \d+ score (cp|mate) -?\d+( (lower|upper)bound)? nodes \d+ nps \d+ hashfull \d+ tbhits \d+ time \d+ pv( \w{4,5})+"


def is_legal(move, *earlier):
    board = chess.Board()
    for text in earlier:
        board.push_uci(text)
    return chess.Move.from_uci(move) in board.legal_moves


def errors(lines):
    return [line for line in lines if line.startswith("info string error: ")]


def has_no_bestmove(uci):
    time.sleep(0.2)
    return not any(line.startswith("bestmove") for line in uci.quiet())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_what_any_engine_must_do(case):
    finding = attempt(case, Spec(tuple(COMMAND)), PATIENCE, Stop())
    assert finding.result == "passed", "\n".join([finding.reason, *finding.transcript])


def test_an_infinite_search_holds_a_mate_even_at_its_last_depth(uci):
    uci.ask("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1; go infinite", "info depth 100")
    assert has_no_bestmove(uci)
    assert uci.best("stop") == "a1a8" and uci.rest() == []


def test_an_option_set_in_a_search_does_not_hold_up_isready(uci):
    uci.send("go infinite; setoption name Hash value 8")
    assert has_no_bestmove(uci)
    assert is_legal(uci.best("stop"))


def test_an_idle_stop_or_ponderhit_says_nothing(uci):
    assert uci.quiet("stop; ponderhit") == []


def test_stop_ends_only_the_work_before_it(uci):
    assert is_legal(uci.best("go infinite; stop; position startpos moves e2e4; go depth 5"))
    *_, info, best = uci.read("bestmove")
    assert info.startswith("info depth 5 ") and is_legal(best.split()[1], "e2e4")


@pytest.mark.parametrize(
    "limit",
    [
        *(
            "wtime 0 btime 0",
            "btime 100",
            "movetime 0",
            "depth 0",
            "nodes 1",
            "mate 1",
        ),
        *(
            "wtime 100 btime 100 winc 0 binc 0 movestogo 0",
            "depth 2 wtime 9999999",
            "nodes 99 btime 1",
            "movetime 20.5",
        ),
        *(
            "depth x",
            "depth",
            "ponder movetime 20; ponderhit",
            "ponder depth 2; ponderhit",
        ),
    ],
)
def test_any_limit_gives_one_legal_move(uci, limit):
    *_, info, best = (line for line in uci.ask(f"go {limit}") if line != "info string there is no mate in 1")
    assert re.fullmatch(INFO, info) and is_legal(best.split()[1]) and f" pv {best.split()[1]}" in info
    assert uci.rest() == []


def test_the_last_move_of_a_period_takes_a_good_share_of_the_clock(uci):
    assert int(re.search(r" time (\d+)", uci.ask("go wtime 1000 btime 1000 movestogo 1")[-2])[1]) > 250


def test_a_forced_move_comes_with_a_score_and_without_thought(uci):
    *_, info, best = uci.ask("position fen 7k/8/8/8/8/8/6q1/7K w - - 0 1; go wtime 60000 btime 60000")
    assert re.fullmatch(INFO, info) and int(info.split()[2]) < 6 and best == "bestmove h1g2"


def test_a_finished_game(uci):
    assert uci.ask("position startpos moves f2f3 e7e5 g2g4 d8h4; go depth 3") == [
        "info depth 0 score mate 0",
        "bestmove 0000",
    ]
    assert uci.ask("position fen 7k/5Q2/8/8/8/8/8/K7 b; go depth 3") == [
        "info depth 0 score cp 0",
        "bestmove 0000",
    ]


def test_a_very_long_game(uci):
    assert is_legal(uci.best("position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 500 + "; go depth 5"))


@pytest.mark.parametrize("search", ["go infinite", "go", "go ponder wtime 10", "go depth 99; quit"])
def test_the_end_of_input_or_quit_ends_a_search(uci, search):
    uci.send(search)
    assert uci.rest()[-1].startswith("bestmove")


def test_work_with_a_limit_is_finished_before_leaving(uci):
    uci.send("go depth 12")
    assert uci.rest()[-2].startswith("info depth 12 ")
    script = Uci()
    script.send("go perft 5; placements 7x7 KKQQBBN --count; quit; go depth 1")
    assert script.rest()[-3:] == ["", "Nodes searched: 4865609", "3063828"]


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_path_is_the_rest_of_the_line(tmp_path, encoding):
    (tmp_path / "My  Books").mkdir()
    (tmp_path / "My  Books" / "café.bin").write_bytes(
        struct.pack(">QHH4x", chess.polyglot.zobrist_hash(chess.Board()), 8 << 6 | 24, 1)
    )
    uci = Uci(cwd=tmp_path)
    uci.send("setoption name bookfile value My  Books/café.bin; setoption name OWNBOOK value true", encoding)
    assert (
        uci.best("go wtime 1000") == "a2a4"
        and uci.best("go depth 2 searchmoves e2e4") == "e2e4"
        and uci.rest() == []
    )


@pytest.mark.parametrize(
    "content", [None, b"", b"x" * 17, b"z" * 16 + b"a" * 16, struct.pack(">QHH4x", 0x463B96181691FC9C, 63, 1)]
)
def test_a_bad_book_is_reported_and_the_search_moves(uci, tmp_path, content):
    if content is not None:
        (tmp_path / "b.bin").write_bytes(content)
    lines = uci.ask(
        f"setoption name OwnBook value true; setoption name BookFile value {tmp_path / 'b.bin'}; go depth 2"
    )
    assert "b.bin" in errors(lines)[0] and is_legal(lines[-1].split()[1])


def test_a_repetition_ends_the_line(uci):
    info = uci.ask("position startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1; go depth 6 searchmoves f6g8")[
        -2
    ]
    assert "score cp 0 " in info and info.endswith(" pv f6g8")


@pytest.mark.parametrize(
    ("fen", "counts"),
    [
        ("5rk1/2p4p/2p4r/3P4/4p1b1/1Q2NqPp/PP3P1K/R4R2 b - - moves", [36]),
        ("2r5/5p1k/p4b2/2Rp1pr1/1Pn1q3/2P3PP/P4P2/2RQ2K1 b KQkq - 0 1", [56]),
        ("QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", [265]),
        ("8/6k1/8/8/2Pp4/8/1B6/4K3 b - c3 0 1", [9, 96, 630]),
    ],
)
def test_odd_positions_are_played(uci, fen, counts):
    remarks = uci.quiet(f"position fen {fen}")
    assert ["KQkq are dropped" in remark for remark in remarks] == [True] * fen.count("KQkq")
    for depth, count in enumerate(counts, 1):
        assert uci.ask(f"go perft {depth}", "Nodes")[-1] == f"Nodes searched: {count}"
    assert uci.best("go depth 2") != "0000"


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("fen 5k1r/2q3p1/p3p2p/1B3p1Q/n4P2/6P1/bbP2N1P/1K1RR3 b - - 0 1", "White is in check"),
        ("startpos moves e2e4 e7e4", "e7e4"),
        ("startpos e2e4", "'moves'"),
        ("", "startpos"),
        ("startpos moves " + "g1f3 " * 300_000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_after_a_refused_position_no_move_is_made(uci, position, cause):
    lines = uci.ask(f"position startpos; position {position}; go depth 3")
    assert cause in errors(lines)[0] and lines[-1] == "bestmove 0000"
    assert is_legal(uci.best("position startpos; go depth 1"))


def test_mate_outranks_the_fifty_move_rule(uci):
    *_, info, best = uci.ask("position fen 8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113; go depth 4")
    assert "score mate 1 " in info and best == "bestmove g3h3"


@pytest.mark.parametrize("moves", ["e1h1 e8a8", "O-O O-O-O"])
def test_chess960_castling(uci, moves):
    uci.send(
        f"setoption name UCI_Chess960 value true; position fen r3k2r/8/8/8/8/8/8/R3K2R w AHah - 0 1 moves {moves}"
    )
    assert uci.ask("d", "Fen")[-1] == "Fen: 2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2"
    assert "e1h1: 1" in uci.ask(f"position fen {KIWIPETE}; go perft 1", "Nodes")


@pytest.mark.parametrize(
    "line",
    [
        *(f"setoption name Hash value {value}" for value in ("99999999999", "abc", "0", "")),
        *(
            "setoption name Nope value 1",
            "setoption",
            "setoption name Ponder value maybe",
            "setoption name EvalFile value nowhere",
        ),
        *("perft x", "perft 2 --fen 8", "play", "referee -", "placements 3x3 P", "go perft -1"),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(uci, line):
    first = "ucinewgame; position startpos moves e2e4; go depth 9"
    uci.ask(first)
    undisturbed = nodes_of(uci.ask("go depth 9"))
    uci.ask(first)
    lines = uci.ask(f"{line}; d", "Fen")
    assert lines[:1] == errors(lines) and "4P3" in lines[-1]
    assert nodes_of(uci.ask("go depth 9")) == undisturbed != uci_nodes_afresh(uci)


def nodes_of(lines):
    return int(re.search(r"nodes (\d+)", lines[-2])[1])


def uci_nodes_afresh(uci):
    return nodes_of(uci.ask("setoption name Clear Hash; go depth 9"))


def test_spacing_case_and_unknown_words(uci):
    assert (
        uci.quiet("xboard; ; joho debug on; register later;  setoption   name  move   OVERHEAD\tvalue  0\r")
        == []
    )
    assert is_legal(uci.best("what\tposition  startpos   moves e2e4\r; joho go  fast depth 2"), "e2e4")


def test_options_are_declared_so_that_cute_chess_can_split_them(uci):
    lines = uci.ask("xboard; uci", "uciok")
    assert lines[0].startswith("id name Coachwhip")
    for line in lines[2:-1]:
        name = re.fullmatch(
            r"option name (.+?) type (spin default \d+ min \d+ max \d+|check default (true|false)|string default \S+|button|combo .+)",
            line,
        )[1]
        assert not {"name", "type", "default", "min", "max", "var"} & set(name.split())


def test_options_that_fastchess_sends_again_keep_the_table(uci):
    uci.ask("ucinewgame; go depth 9")
    undisturbed = nodes_of(uci.ask("go depth 9"))
    uci.ask("ucinewgame; go depth 9")
    again = uci.ask(
        "setoption name Hash value 16; setoption name Threads value 1; setoption name SyzygyPath value <empty>; go depth 9"
    )
    assert nodes_of(again) == undisturbed != uci_nodes_afresh(uci)


def test_en_croissant_gets_its_lines_in_order_at_one_depth(uci):
    uci.ask("setoption name MultiPV value 3; go infinite", "info depth 9")
    uci.ask("stop; position startpos moves e2e4; go nodes 30000")
    found = [
        re.match(r"info depth (\d+) .* multipv (\d)", line).groups() for line in uci.read("bestmove")[:-1]
    ]
    assert found and found == [(depth, rank) for depth, _ in found[::3] for rank in "123"]


def test_lichess_bot_sets_its_options_and_ponders():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=60) as engine:
        engine.configure(
            {
                "Move Overhead": 100,
                "Threads": 4,
                "Hash": 512,
                "UCI_ShowWDL": True,
                "SyzygyPath": "engines/syzygy",
            }
        )
        board = chess.Board()
        for clock in (0.001, 2) * 4:
            played = engine.play(
                board,
                chess.engine.Limit(white_clock=clock, black_clock=clock),
                ponder=True,
                info=chess.engine.INFO_ALL,
            )
            assert played.info["wdl"].relative.total() == 1000
            board.push(played.move)
            if played.ponder:
                board.push(played.ponder)


def test_commands_use_the_sessions_position(uci):
    assert (
        uci.ask('position startpos moves e2e4; perft 1 --moves "e7e5 g1f3"', "Nodes")[-1]
        == "Nodes searched: 29"
    )
    assert uci.ask("moves g8", "Black knight")[-1] == "Black knight on g8: Nf6 Nh6"
    assert re.fullmatch(r"Static evaluation: [-+]\d\.\d\d \(White's side\)", uci.ask("eval", "Static")[0])
    assert any("placements" in line for line in uci.ask("help; d", "Fen"))


def test_the_buttons_speak_in_info_strings(uci):
    settings = "; ".join(
        f"setoption name Placements {pair}"
        for pair in ("Rows value 3", "Columns value 3", "Pieces value KKR", "Limit value 1")
    )
    lines = uci.ask(f"{settings}; setoption name Run Placements", "info string Total")
    assert lines[:4] == [
        "info string Solution 1",
        "info string - R -",
        "info string - - -",
        "info string K - K",
    ]
    assert lines[-1] == "info string Total solutions: 4"
    lines += uci.ask(
        "setoption name RookBishop Seed value 7; setoption name Run RookBishop", "info string The "
    )
    lines += uci.ask(
        "setoption name RookBishop Games value 0; setoption name RookBishop Rounds value 1; setoption name Run RookBishop",
        "info string The ",
    )
    assert (
        "info string Seed: 7" in lines
        and lines[-1].endswith("29/36")
        and all(line.startswith("info string ") for line in lines)
    )


@pytest.mark.parametrize("ending", ["stop", "quit"])
def test_a_buttons_job_can_be_ended(uci, ending):
    uci.ask(
        "setoption name Placements Rows value 32; setoption name Placements Columns value 32; setoption name Run Placements",
        "info string Shown: 3",
    )
    assert uci.quiet() == []
    uci.send(ending)
    assert "partial" in uci.rest()[-1]


def test_the_debug_log_holds_both_directions(uci, tmp_path):
    uci.quiet(f"setoption name Debug Log File value {tmp_path / 'log'}")
    uci.ask("go depth 1")
    uci.rest()
    assert re.search(r">> go depth 1\n<< info depth 1 .*\n<< bestmove", (tmp_path / "log").read_text())

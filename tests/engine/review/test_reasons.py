"""The lines are given, so nothing here depends on how the engine scores."""

import pytest

from coachwhip.engine import Line, Position
from coachwhip.engine.core.rules.constants import MATE
from coachwhip.engine.review.reasons import explain, opening_plies


def line(position, sans, score):
    walker = position.copy()
    return Line(tuple(walker.push_san(san) for san in sans.split()), score)


def reasons(fen, played, better, scores=(0, -300), before=""):
    """`played` goes on with the reply, and `scores` are the mover's."""
    position = Position(fen)
    for san in before.split():
        position.push_san(san)
    after = position.copy()
    san, _, reply = played.partition(" ")
    move = after.push_san(san)
    return explain(position, move, line(position, better, scores[0]), line(after, reply, -scores[1]))


ALLOWED = {
    "Hangs the knight on e5 to 1...Rxe5.": ("4r1k1/5ppp/8/8/8/5N2/5PPP/6K1 w", "Ne5 Rxe5 g3", "g3 g6"),
    "Leaves the knight on e5 hanging to 1...Rxe5.": ("4r1k1/5ppp/8/4N3/8/8/5PPP/6K1 w", "g3 Rxe5 Kg2", "f4 g6"),
    "Allows a fork: 1...Nc2+ attacks the king and the rook on a1, and wins a rook.": ("6k1/5ppp/8/8/3n4/8/5PPP/R3K3 w", "h3 Nc2+ Kd2 Nxa1 Kc3", "Kd2 g6"),
    "Allows a fork: 1...d4 attacks the bishop on e3 and the knight on c3, and wins a knight for a pawn.": ("6k1/5ppp/8/2pp4/8/2N5/1P3PPP/2B3K1 w", "Be3 d4 Bd2 dxc3 Bxc3", "Nxd5 g6"),
    "Allows a fork: 1...Rxf1+ 2. Kxf1 Nd2+ attacks the king and the queen on b3, and wins a queen.": ("5r1k/6pp/8/8/4n3/1Q6/6PP/5RK1 w", "h3 Rxf1+ Kxf1 Nd2+ Ke2 Nxb3 Kd3", "Ra1 g6"),
    "Allows a pin: 1...Re8 pins the knight on e4 to the king, and wins a knight.": ("r5k1/5ppp/8/8/8/6N1/6PP/4K3 w", "Ne4 Re8 Kf2 Rxe4 g3", "Kf2 g6"),
    "Allows a pin: 1...Bc5 pins the queen on d4 to the king, and wins a queen for a bishop.": ("5bk1/5ppp/1p6/8/8/8/6PP/3Q2K1 w", "Qd4 Bc5 Qxc5 bxc5 Kf2", "Kf1 g6"),
    "Allows a pin: 1...d5 attacks the knight on e4, which is pinned to the king, and wins a knight.": ("4r1k1/3p1ppp/8/8/4N3/5P2/6PP/4K3 w", "h3 d5 Kf2 dxe4 fxe4 Rxe4 g3", "Kf2 g6"),
    "Allows a pin: 1...Qxg3 cannot be taken, as the pawn on f2 is pinned to the king, and wins a knight.": ("6k1/b4ppp/3q4/8/8/8/4NPP1/R5K1 w", "Ng3 Qxg3 Rf1", "g3 g6"),
    "Allows a skewer: 1...Rh1+ attacks the king with the rook on a1 behind it, and wins a rook.": ("6kr/5pp1/8/8/8/8/4K3/R7 w", "Ke1 Rh1+ Kd2 Rxa1 Kc3", "Kf3 g6"),
    "Allows a discovered attack: 1...Bxh2+ uncovers an attack on the queen on d4 by the rook on d8, and wins a queen and a pawn for a bishop.": ("3r2k1/5ppp/3b4/8/8/8/5PPP/3Q2K1 w", "Qd4 Bxh2+ Kxh2 Rxd4 g3", "g3 g6"),
    "Allows a discovered attack: 1...Nc3+ uncovers an attack on the king by the rook on e8, and wins a queen.": ("4r1k1/5ppp/8/8/4n3/8/Q4PPP/4K3 w", "h3 Nc3+ Kf1 Nxa2 g3", "Kf1 g6"),
    "Allows a trap: 1...Kb7 attacks the bishop on a7, which has no safe square, and wins a bishop for a pawn.": ("2k4r/B1p2ppp/1p6/8/8/8/P4PPP/6K1 w", "h3 Kb7 Bxb6 cxb6 g3", "a4 g6"),
    "Loses a rook for a bishop after 1...Bxd4 2. exd4.": ("6k1/5pbp/6p1/8/8/4P3/5PPP/3R2K1 w", "Rd4 Bxd4 exd4 Kg7", "g3 h6"),
    "Allows a promotion: 1...a2 2. Kg2 a1=Q.": ("6k1/5ppp/8/8/8/p7/3N1PPP/6K1 w", "g3 a2 Kg2 a1=Q Kh3", "Nb3 g6"),
}  # fmt: skip


@pytest.mark.parametrize("text", ALLOWED)
def test_what_a_move_allows_is_named_from_the_line_that_punishes_it(text):
    allowed, _ = reasons(*ALLOWED[text])
    assert allowed.text == text and allowed.is_tactic


def test_a_missed_fork_has_its_line_as_far_as_the_capture():
    allowed, missed = reasons("6k1/5ppp/8/8/3n4/8/5PPP/R3K3 b", "h6 Kd2", "Nc2+ Kd2 Nxa1 Kc3 g6", (500, -100))
    assert allowed is None and missed.theme == "fork" and len(missed.line) == 3
    assert missed.text == "Misses a fork: 1...Nc2+ attacks the king and the rook on a1, and wins a rook."


def test_mates_are_spelled_out():
    fen = "3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 w"
    assert (
        reasons(fen, "Re2 Rd1+ Re1 Rxe1#", "g3", (0, 3 - MATE))[0].text
        == "Allows mate in 2: 1...Rd1+ 2. Re1 Rxe1#."
    )
    assert (
        reasons("6k1/5ppp/8/8/8/8/8/4R1K1 w", "Kf2 h6", "Re8#", (MATE - 1, 600))[1].text
        == "Misses mate in 1: 1. Re8#."
    )


def test_stalemate_and_perpetual_check_are_named():
    assert (
        reasons("7k/8/8/8/8/8/6Q1/K7 w", "Qg6", "Kb2 Kh7", (900, 0))[0].text == "Ends the game in stalemate."
    )
    allowed, _ = reasons("6k1/RR4pp/8/8/7q/8/6P1/6K1 w", "Rc7 Qe1+ Kh2 Qh4+ Kg1 Qe1+ Kh2", "g3", (400, 0))
    assert allowed.text == "Allows perpetual check: 1...Qe1+ 2. Kh2 Qh4+ 3. Kg1 Qe1+."


def test_an_unanswered_capture_is_no_missed_gift_and_another_recapture_is_no_failure_to_take_back():
    start = Position().fen()
    _, missed = reasons(start, "Nf6 Ba4", "dxc6 d3", (0, -400), before="e4 e5 Nf3 Nc6 Bb5 a6 Bxc6")
    assert missed.text == "Fails to take back on c6: 4...dxc6." and not missed.is_tactic
    before = "e4 e5 Nf3 d6 Bc4 Be7 O-O Nf6 d4 exd4"
    allowed, missed = reasons(start, "Nxd4 Nxe4 Re1", "Qxd4 O-O Nc3", (20, -90), before=before)
    assert missed is None and allowed.text == "Leaves the pawn on e4 hanging to 6...Nxe4."


@pytest.mark.parametrize(
    ("fen", "played", "better", "scores"),
    [
        ("4r1k1/5ppp/8/8/8/8/5PPP/3R1K2 w", "Re1 Rxe1+ Kxe1 Kf8", "g3 g6", (0, -150)),  # an even trade
        ("6k1/5ppp/8/8/3n4/8/5PPP/R3K3 w", "h3 Nc2+ Kd2 Nd4 Kd3", "Kd2 g6", (0, -150)),  # a fork that is not cashed
        ("1r4k1/5ppp/8/8/8/8/1P3PPP/R5K1 w", "h3 Rxb2 g3", "b3 g6", (0, -900)),  # a pawn is not worth this much
        ("4r1k1/5ppp/8/4N3/8/8/5PPP/6K1 w", "g3 Rxe5 Kg2", "h3 Rxe5 Kh2", (-500, -700)),  # it is lost either way
        ("4r1k1/5ppp/8/4N3/5P2/8/6PP/6K1 w", "g3 Rxe5", "h3", (0, -150)),  # the line ends within an exchange
    ],
)  # fmt: skip
def test_no_reason_is_given_where_none_holds(fen, played, better, scores):
    assert reasons(fen, played, better, scores) == (None, None)


def test_a_pattern_beside_a_capture_that_pays_by_itself_is_not_its_reason():
    fen = "r4rk1/p4ppp/1p2pq2/2p2N2/4P3/PP3B2/1Q5P/R4K2 b"
    allowed, _ = reasons(fen, "Qxf5 exf5 Rad8", "Qxb2 Ne7+ Kh8", (1500, -500))
    assert allowed.text == "Loses a queen for a knight after 2. exf5."


def test_a_line_is_not_cut_within_an_exchange():
    moves = line(Position(), "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nxd4 Qxd4 d6 Nc3 Nf6", 0)
    assert len(opening_plies(Position(), moves)) == 9

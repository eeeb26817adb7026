import io

import pytest

from coachwhip.engine import read_pgn

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    ("text", "verdict", "warning"),
    [
        (SHUFFLE * 4 + "1-0", ("1/2-1/2", "repetition"), "the record says 1-0, but the board says 1/2-1/2"),
        (SHUFFLE * 4 + "e4 1-0", ("1/2-1/2", "repetition"), "already drawn before move 9."),
        ('[Date "1985.??.??"]' + SHUFFLE * 4 + "e4 1-0", ("1-0", "recorded"), None),
        ('[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 149 100"] Ra2 1-0', ("1/2-1/2", "fifty_moves"), "says 1-0"),
        ('[FEN "4k3/R7/4K3/8/8/8/8/8 w - - 149 100"] Ra8 1-0', ("1-0", "checkmate"), None),
        ('[FEN "4k3/8/8/8/8/8/8/Q3K3 w"] Qb3', ("1/2-1/2", "illegal_move"), None),
        ('[FEN "4k3/8/8/8/8/8/8/Q3K3 b"] Ke6', ("1-0", "illegal_move"), None),
        (
            '[Result "1-0"]\n1. d4 d5 2. c4 e6 3. Ke4 1-0',
            ("1-0", "recorded"),
            "says 1-0, and Ke4 is probably no move",
        ),
        ("1. d4 d6 2. Ke4 {[%clk 0:01:00]} Kd5 1/2-1/2", ("1/2-1/2", "recorded"), "electronic board"),
        (
            "1. d4 d5 2. c4 e6 3. Ke4 Nf6 1-0",
            ("0-1", "illegal_move"),
            "the record says 1-0, but its moves give 0-1",
        ),
        ("1. d4 d5 2. c4 e6 3. Ke4", ("0-1", "illegal_move"), None),
    ],
)
def test_the_verdict_and_its_warning(text, verdict, warning):
    (game,) = read_pgn(io.StringIO(text))
    assert game.verdict()[:2] == verdict
    assert warning in game.warning() if warning else game.warning() is None

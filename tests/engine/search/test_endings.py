"""What the search knows of endings, with no files."""

import pytest

from coachwhip.engine import Engine, Limits, Position


def best(fen, nodes=20_000, **settings):
    return Engine(**settings).search(Position(fen), Limits(nodes=nodes))


@pytest.mark.parametrize(
    "fen",
    [
        "7k/8/8/7P/8/3B4/4K3/8 w",
        "8/8/3k4/8/8/2N5/1N6/K7 w",
        "8/5k2/8/7P/7P/3B3P/4K3/8 b",  # the wrong bishop, with three pawns
        "8/8/p3k3/p2b4/p1b5/8/8/1K6 w",  # and two of them
        "1k6/8/P7/P1K5/P7/8/8/8 w",  # and none
        "6k1/1p6/8/7P/8/3B4/4K3/8 w",  # the defender has a pawn
        "8/8/3k4/8/8/2B1B3/1B6/K7 w",  # bishops of one shade
        "8/2b5/3k4/8/8/1B1B4/2B5/K7 w",
        "8/8/3kn3/8/8/2B1B3/8/K7 w",
    ],
)
def test_a_known_draw_is_level(fen):
    assert best(fen).score == 0


@pytest.mark.parametrize(
    "fen",
    [
        "7k/8/8/7P/7P/4B3/4K3/8 w",  # the right bishop
        "7k/8/8/6PP/8/3B4/4K3/8 w",  # a knight's pawn too
        "8/8/k7/7P/7P/3B4/4K3/8 b",  # the king is too far
        "8/8/3k4/8/8/2BB4/1B6/K7 w",
        "4k3/8/8/8/8/8/8/4K2R w K",  # which no table holds
    ],
)
def test_what_looks_like_one_is_still_won(fen):
    assert best(fen).score * (1 if " w" in fen else -1) > 500


def test_a_bishop_is_given_up_to_leave_the_wrong_one():
    line = best("8/8/2B1b3/8/8/2k5/6PP/5K2 b", 300_000)
    assert str(line.move) == "e6h3" and line.score > -100


def test_a_trade_is_made_only_into_a_won_ending():
    """Qxd8+ Kxd8 leaves king and pawn against king, which only the rook pawn fails to win."""
    won, drawn = (
        Engine().search(position, Limits(depth=2, root_moves=[position.parse_san("Qxd8+")]))
        for position in (Position(f"2kq4/8/8/1K6/8/8/{pawn}/3Q4 w") for pawn in ("1P6", "P7"))
    )
    assert won.score > 1000 and drawn.score == 0


def test_limited_strength_keeps_its_human_endings():
    assert best("7k/8/8/7P/8/3B4/4K3/8 w", elo=2500).score > 0
    line = best("7k/8/8/8/8/8/8/KN3B2 w", elo=2500)
    assert line.mate is None and not line.tablebase_hits


def test_a_search_that_ends_before_depth_1_makes_up_no_level_score():
    position = Position("1q2B2q/2q1B1q1/3qkq2/qrr1rRRQ/3QKQ2/2Q3Q1/1Q2n2Q/Q3n3 w")
    line = Engine().search(position, Limits(nodes=1000))
    assert line.depth > 0 or line.score == Engine().evaluate(position) != 0

from itertools import permutations

import pytest

from coachwhip.uci.client.answers import Greeting, Info, last_lines, read_greeting


def test_the_fields_of_info_come_in_any_order():
    fields = ["depth 3", "seldepth 9", "multipv 1", "score mate -2", "pv a1a8 g7g8q", "currmove e2e4"]
    for order in permutations(fields):
        assert last_lines(" ".join(["info", *order])) == [Info(-2, True, 3, ["a1a8", "g7g8q"])]


@pytest.mark.parametrize(
    ("output", "lines"),
    [
        (" info\tdepth  2\tscore\tcp\t+5\tpv\te2e4\r", [(5, False, 2, ["e2e4"])]),
        ("info depth 2 score lowerbound cp 5", [(5, False, 2, [])]),
        ("info score cp 35.25 pv e2e4", [(35, False, 0, ["e2e4"])]),
        ("info score cp 5 string depth 9 pv a2a3", [(5, False, 0, [])]),
        ("info score cp 5\ninfo string score cp 9\nmy score cp 7\ninfo score cp inf", [(5, False, 0, [])]),
        ("info depth 6\ninfo depth 7\ninfo nodes 9\ninfo score cp 5\ninfo depth 8", [(5, False, 7, [])]),
        (
            "info score cp 9 multipv 1\ninfo pv e2e4 score cp 5 multipv 1\ninfo pv d2d4 score cp 3 multipv 10",
            [(5, False, 0, ["e2e4"]), (3, False, 0, ["d2d4"])],
        ),
        ("info score cp " + "9" * 5000, []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_info_as_engines_write_it(output, lines):
    assert last_lines(output) == lines


def test_a_greeting():
    assert read_greeting(
        "hi\r\nid  name My\tEngine 2\r\noption name Move  Overhead type spin\r\nuciok"
    ) == Greeting("My Engine 2", {"Move Overhead": "spin"})
    assert read_greeting("id name\nid author Ann\nuciok").name == ""

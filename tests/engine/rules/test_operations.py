import chess
import pytest

from coachwhip.engine import IllegalMoveError, InvalidFenError, Move, Position

START = chess.Board().epd()


def plain(operations):
    return {
        name: list(map(str, value)) if isinstance(value, list) else (type(value).__name__, str(value))
        for name, value in operations.items()
    }


@pytest.mark.parametrize(
    "operations",
    [
        "",
        'bm Nf3 e4; id "one; two";',
        "am a3 ; pv e4 e5 Ke2; sm Nc3",
        "ce -35; acs 1.5; big 1e3; noop; bm;",
        r'c0 "a \"quote\", a \\ and a\nline";; ; c1 "";',
        "hmvc 12; fmvn 40;",
        '- id "one dash too many";',
        'id "never closed',
    ],
)
def test_operations_are_read_as_in_python_chess_and_survive_being_written(operations):
    line = f"{START} {operations}"
    (position, ours), (board, theirs) = Position.from_epd(line), chess.Board.from_epd(line)
    assert plain(ours) == plain(theirs) and position.fen() == board.fen()
    written = position.epd(**ours)
    assert written == position.epd(ours) == board.epd(theirs)


def test_a_whole_fen_and_bare_words_are_taken_too():
    position, operations = Position.from_epd(f"{START} 3 9 bm e4, d4; c0 1-0; id WAC.001")
    assert operations == {"bm": [Move.from_uci("e2e4"), Move.from_uci("d2d4")], "c0": "1-0", "id": "WAC.001"}
    assert position.fen() == f"{START} 3 9"


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("", InvalidFenError),
        (f"{START} bm e5;", IllegalMoveError),
        (f"{START} hmvc -1;", InvalidFenError),
        (f'{START} hmvc "";', InvalidFenError),
        (f"{START} fmvn;", InvalidFenError),
    ],
)
def test_a_bad_line_changes_nothing(line, error):
    position = Position()
    position.push_san("e4")
    with pytest.raises(error):
        position.set_epd(line)
    assert len(position.move_stack) == 1


@pytest.mark.parametrize("operations", [{"a b": 1}, {"": 1}, {"1st": 1}, {"a;": 1}, {"ce": float("nan")}])
def test_what_could_not_be_read_back_is_not_written(operations):
    with pytest.raises(ValueError, match=r"opcode|finite"):
        Position().epd(operations)

"""What must hold for any input to the parsers. Run it to try them with atheris: see docs/development.md."""

import contextlib
import io
import sys


def try_fen(fen, chess960):
    from coachwhip.engine import Engine, InvalidFenError, Limits, Position

    try:
        position = Position(fen, chess960=chess960)
    except InvalidFenError:
        return None
    assert Position(position.fen(), chess960=chess960).legal_moves == position.legal_moves
    assert all(position.parse_san(position.san(move)) == move for move in position.legal_moves)
    move = Engine(hash_mb=1).search(position, Limits(nodes=200)).move
    assert move in position.legal_moves or not position.legal_moves
    return position


def try_move(text):
    from coachwhip.engine import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, Position

    position = Position("r3k2r/pPppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1pPBBPPP/R3K2R b KQkq a3")
    for parse in (position.parse_san, position.parse_uci):
        with contextlib.suppress(AmbiguousMoveError, IllegalMoveError, InvalidMoveError):
            assert parse(text) in position.legal_moves or text == "0000"


def try_pgn(data):
    from coachwhip.engine import read_pgn, write_pgn

    try:
        games = list(read_pgn(io.BytesIO(data)))
    except ValueError as error:
        assert "is not PGN" in str(error) or "is damaged" in str(error)
        return
    for game in games:
        game.warning()
        write_pgn(game)
        if not game.illegal:
            (back,) = read_pgn(io.BytesIO(write_pgn(game).encode(errors="replace")))
            assert (back.illegal, back.position, back.san_moves()) == (None, game.position, game.san_moves())
            assert write_pgn(back).split() == write_pgn(game).split()


def try_line(text):
    from coachwhip.engine import Position
    from coachwhip.engine.puzzles.problem import read_problem
    from coachwhip.uci.client.client import last_lines
    from coachwhip.uci.match.clock import parse_time_control
    from coachwhip.uci.protocol.options import find_option
    from coachwhip.uci.syntax.parsing import read_go, read_position, read_setoption

    read_go(text.split()).limits(Position(), [])
    last_lines(text)
    for parse in (
        lambda: read_position(text.split(), False),
        lambda: find_option(read_setoption(text)[0]).read(read_setoption(text)[1]),
        lambda: parse_time_control(text),
        lambda: read_problem(5, 5, text),
    ):
        with contextlib.suppress(ValueError):
            parse()


def try_anything(data):
    text = data[1:].decode(errors="replace")
    trials = (
        lambda: try_pgn(data[1:]),
        lambda: try_fen(text, data[0] & 4 != 0),
        lambda: try_move(text),
        lambda: try_line(text),
    )
    if data:
        trials[data[0] & 3]()


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["coachwhip"]):
        try_anything(b"\3")
    atheris.Setup(sys.argv, try_anything)
    atheris.Fuzz()

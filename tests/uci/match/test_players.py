"""What a player's word means, what the player is told, and what it is called."""

import json
import sys

import pytest
from support import as_json, output, refusal, run, script_engine

from coachwhip.engine import read_pgn
from coachwhip.uci.client.spec import parse_spec
from coachwhip.uci.match.players import kind_of, read_player

SHORT = ("--games", 1, "--max-moves", 2, "--margin", 60)
UNFLUSHED_ENGINE = """
import sys
moves = iter(["a2a3", "b2b3"])
for line in sys.stdin:
    if line == "uci\\n": print("id name Tiny 1.0\\noption name Hash type spin default 1 min 1 max 9\\nuciok")
    if line == "isready\\n": print("readyok")
    if line.startswith("go"):
        move = next(moves)
        print("bestmove", move)
"""


def write(path, source):
    path.write_text(source)
    return path


def names(result):
    return sorted(row["player"] for row in result["standings"])


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("def move(position): pass", "script"),
        ("def move(position, clock): pass", "script"),
        ("from mine import best as move", "script"),
        ("from mine import *", "script"),
        ("try:\n    import fast\nexcept ImportError:\n    move = Bot().move", "script"),
        ("def move(position, depth=3): wait_for('uciok')", "script"),
        ("def move(position, limits): wait_for('uciok')", "script"),
        ("def move(:", "script"),
        (UNFLUSHED_ENGINE, "engine"),
        ("class Board:\n    def move(self, m): pass\nmain()", "engine"),
        ("def move(board, m): pass\nprint('uciok')", "engine"),
        ("from search import *\nprint('uciok')", "engine"),
        ("move = None\nif __name__ == '__main__':\n    move = think()", "engine"),
    ],
)
def test_a_python_file_is_a_player_or_an_engine(tmp_path, source, kind):
    assert kind_of(parse_spec(str(write(tmp_path / "a.py", source)))) == kind


@pytest.mark.parametrize("word", ["{}", "{} Hash=2", f'"{sys.executable}" "{{}}"'])
def test_a_python_engine_just_plays_under_its_own_name(tmp_path, word):
    result = as_json("match", word.format(write(tmp_path / "e.py", UNFLUSHED_ENGINE)), "random", *SHORT)
    assert result["forfeits"] == [] and names(result)[0] == "Tiny 1.0" + " Hash=2" * ("Hash" in word)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no #!")
def test_an_executable_file_chooses_its_own_interpreter(tmp_path):
    path = write(tmp_path / "e.py", f"#!{sys.executable} -O\nassert False{UNFLUSHED_ENGINE}")
    path.chmod(0o755)
    assert as_json("match", path, "random", *SHORT)["forfeits"] == []


def test_engines_of_one_name_go_by_their_files(tmp_path):
    new, old = (write(tmp_path / name, UNFLUSHED_ENGINE) for name in ("new.py", "old.py"))
    assert names(as_json("match", new, old, *SHORT)) == ["new", "old"]
    assert names(as_json("match", new, new, *SHORT)) == ["Tiny 1.0 #1", "Tiny 1.0 #2"]


def test_an_engine_with_no_name_is_not_called_python():
    assert [
        parse_spec(word).name for word in ("python3.12 -u fish.py", "java -jar Eel.jar", "crab -x 1")
    ] == ["fish", "Eel", "crab"]


def test_a_resumed_match_keeps_its_names(tmp_path):
    match = ["match", "greedy", "random", "--max-moves", 1, "--pgn", tmp_path / "m.pgn"]
    output(*match, "--names", "A,B", "--games", 1)
    output(*match, "--resume")
    assert [game.tags["White"] for game in read_pgn(tmp_path / "m.pgn")] == ["A", "B"]


def test_nothing_that_an_engine_prints_steers_the_terminal(tmp_path):
    script_engine(tmp_path, "e", r"print('\x1b[1m', file=sys.stderr); print('bestmove \x1b[3m')")
    path = tmp_path / "e.mock"
    path.write_text(path.read_text().replace("id name e", r"id name \x1b[2J"))
    done = run("match", f'"{sys.executable}" "{path}"', "random", *SHORT)
    shown = done.stdout + done.stderr
    assert "\x1b" not in shown and all(rf"\x1b[{code}" in shown for code in ("1m", "2J", "3m"))


@pytest.mark.parametrize(
    ("parameters", "pace", "told"),
    [
        ("position, x", "--tc 40/60+2", {"clock": 60, "increment": 2, "moves_to_go": 40, "time": None}),
        ("position, x", "--movetime 5", {"clock": None, "time": 5}),
        ("position, depth=3, *, limits=None", "--nodes 70", {"nodes": 70, "time": 1}),
        ("position, x=Limits(depth=3)", "--movetime 5", {"depth": 3, "time": None}),
    ],
)
def test_a_python_player_may_ask_for_its_limits(tmp_path, parameters, pace, told):
    source = f"""
import json
from coachwhip.engine import Limits
def move({parameters}):
    print(json.dumps({"limits" if "limits" in parameters else "x"}._asdict()))
    return position.legal_moves[0]
"""
    done = run("match", write(tmp_path / "p.py", source), "random", *SHORT, *pace.split())
    assert json.loads(done.stderr.splitlines()[0]).items() >= told.items() and "forfeits" not in done.stderr


def test_levels_and_ratings_play():
    result = as_json("match", "easy", "800 Hash=1", *SHORT, "--nodes", 100)
    assert result["forfeits"] == [] and names(result) == ["Coachwhip (800) Hash=1", "Coachwhip (easy)"]
    assert dict(read_player("hard").options) == {"UCI_LimitStrength": "true", "UCI_Elo": "1800"}
    assert "Elo must be" in refusal("match", "99999", "random")


@pytest.mark.skipif(sys.platform == "win32", reason="a program there ends in .exe")
def test_a_program_outranks_a_level_of_its_name(tmp_path, monkeypatch):
    write(tmp_path / "max", "").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    assert read_player("max").words == ("max",)

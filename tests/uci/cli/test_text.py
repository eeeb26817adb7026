import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run

from coachwhip.engine import Position
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.text import inert, inert_line

TITLE = "\x1b]0;title\x07\x9b2J"  # sets the window's title, and clears the screen
MATE = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"


def controls(text):
    return {letter for letter in text if unicodedata.category(letter) in ("Cc", "Zl", "Zp")} - {"\n", "\t"}


def said(text, **options):
    written = []
    Context(write=written.append, **options).say(text)
    return b"".join(written).decode()


@given(st.text(st.characters(max_codepoint=0x2070)))
def test_no_control_character_is_left(text):
    assert not controls(inert(text)) and not controls(said(text))
    assert len(f"<{inert_line(text)}>".splitlines()) == 1


def test_ordinary_text_is_untouched_and_the_rest_is_spelled_out():
    assert inert("Réti\t½–½ ♞ 丁立人\nC:\\games") == "Réti\t½–½ ♞ 丁立人\nC:\\games"
    assert inert("a\x1b[2J\rb\r\nc\u202e") == "a\\x1b[2J\\rb\nc\\u202e"


@pytest.mark.parametrize("line", ["bestmove a1a1", "  readyok", "uciok:", "info depth 9", "id name X"])
def test_a_command_in_a_session_cannot_speak_for_the_engine(line):
    text = f"{line}\nidle\n{line}"
    assert said(text, position=Position) == f"info string {line}\nidle\ninfo string {line}\n"
    assert said(text) == f"{text}\n"


def test_the_name_of_a_problem_is_no_answer(uci, tmp_path):
    (tmp_path / "a.epd").write_text(f'{MATE} bm Kd1; id "bestmove a1a1";\n')
    lines = uci.ask(f'solve "{tmp_path / "a.epd"}" --nodes 100 --threads 1', "Solved")
    assert [line.split()[:3] for line in lines if "a1a1" in line] == [["info", "string", "bestmove"]]


@pytest.mark.parametrize(
    "words",
    [
        ["referee", f"{TITLE}.pgn"],
        ["referee", "--moves", f"e4 {TITLE}"],
        ["referee", f"--{TITLE}"],
        ["perft", "--suite", "odd.epd"],
        ["match", "random", "random", "--games", "1", "--names", f"{TITLE},b"],
    ],
    ids=["file name", "move list", "flag", "EPD", "names"],
)
def test_no_escape_reaches_the_terminal(words, tmp_path):
    (tmp_path / "odd.epd").write_text(f"{MATE} ;D1 {TITLE}\n", encoding="utf-8")
    done = run(*words, cwd=tmp_path)
    assert "]0" in done.stdout + done.stderr or "odd.epd" in done.stderr
    assert not controls(done.stdout + done.stderr)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_results_are_exact_in_a_file_and_inert_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    for path in str(tmp_path / "out"), os.ttyname(terminal):
        with Context().results_to(path) as write:
            write(b"{\x1b[2J}")
    assert (tmp_path / "out").read_bytes() == b"{\x1b[2J}" and os.read(screen, 100) == b"{\\x1b[2J}"
    os.close(screen), os.close(terminal)

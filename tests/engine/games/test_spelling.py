"""Games as people type, paste and export them."""

import io

import pytest

from coachwhip.engine import Position, read_pgn, write_pgn
from coachwhip.engine.games import movetext, pgn
from coachwhip.engine.games.pgn import listed_moves, read_moves
from coachwhip.engine.runtime import reading


def games(text, **options):
    return list(read_pgn(io.StringIO(text), **options))


def summary(game):
    assert game.illegal is None
    return " ".join([*game.san_moves(), game.recorded])


SOUND = [
    ("1. e4 e5\n1. d4 d5\n1. c4 c5", "e4 e5 * | d4 d5 * | c4 c5 *"),
    ("1. e4 e5 1. d4 d5 1.Nf3", "e4 e5 * | d4 d5 * | Nf3 *"),
    ("1. e4\n1. e5\n2. Nf3", "e4 e5 Nf3 *"),
    ("1. e4\n\n1. ... e5", "e4 e5 *"),
    ("1. e4 1-01. d4 0-1", "e4 1-0 | d4 0-1"),
    ("1. g4 e6 2. f3 Qh4#0-1", "g4 e6 f3 Qh4# 0-1"),
    ("1.e4 e52.Nf3 Nc63.Bb5*", "e4 e5 Nf3 Nc6 Bb5 *"),
    ("1.e4e52.Nf3Nc63.Bb5a64.O-Oh51-0", "e4 e5 Nf3 Nc6 Bb5 a6 O-O h5 1-0"),
    ("[pgn]\n1. e4 e5 1-0\n[/pgn]", "e4 e5 1-0"),
    ('Look:\n[PGN][Event "a"]\n1. e4 e5[/PGN]\nWhat now?', "e4 e5 *"),
    ("```pgn\n1. e4 e5\n```\n", "e4 e5 *"),
    ("1. d4 d5 2. c4 <> 3. cxd5", "d4 d5 c4 -- cxd5 *"),
    ("1. d4 Z0 2. c4 -- 3. e4 0000", "d4 -- c4 -- e4 -- *"),
    ("1. e4 e5 1/2 - 1/2", "e4 e5 1/2-1/2"),
    ("1. e4 e5 1 - 0", "e4 e5 1-0"),
    ("1. e4 e5 0:1", "e4 e5 0-1"),
    ("1. e4 e5 0,5-0,5", "e4 e5 1/2-1/2"),
    ("1. e4 e5 Black resigns 1—0", "e4 e5 1-0"),
    ('[result "½ - ½"]\n1. e4', "e4 1/2-1/2"),
    ('[Result "0-0"]\n\n0-0', "*"),
    ('[Result "0-0"]\n\n1. e4 0-0\n\n1. d4', "e4 * | d4 *"),
    ('Club championship\n\n[Event "x"]\n\n1. e4 *', "e4 *"),
    (
        "2024 Open, group B\n=====\n* * *\n1. Runde\n1. e4 1-0\nGame 2: A - B 0-1\n1. d4 0-1\nThe end",
        "e4 1-0 | d4 0-1",
    ),
    ('The Sicilian with 6.Bg5\n[Event "x"]\n1. e4 *', "e4 *"),
    ("Smith - Jones, 1. e4 e5 2. Nf3 *", "e4 e5 Nf3 *"),
    ('1. e4 {\n[Event "quoted"]\n} e5 *', "e4 e5 *"),
    ('[FEN "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1"]\n1. O-O O-O', "O-O O-O *"),
    ('[FEN "4k3/8/8/8/8/8/8/1R3K2 w Q - 0 9"]\n9. O-O-O', "O-O-O *"),
    ("e2 e4 e7 e5", "e4 e5 *"),
    ("1. e2 - e4 d7 - d5 2. e4 x d5", "e4 d5 exd5 *"),
    ("E2E4 B7B5", "e4 b5 *"),
    ("1. E4 D5 2. EXD5 NF6 3. BC4", "e4 d5 exd5 Nf6 Bc4 *"),
]


@pytest.mark.parametrize(("text", "expected"), SOUND)
def test_an_ordinary_file_gives_its_games(text, expected):
    assert " | ".join(map(summary, games(text))) == expected


def test_neither_the_size_of_the_chunks_nor_the_core_changes_what_is_read(monkeypatch):
    text = "\n\n".join(f"{text} *\n" for text, _ in SOUND) + "1. e4 {a} (1. d4! d4) 1-0\n{b}\n\n1. e5 e4 *"

    text += '\n\n[Event "plain"]\n\n{a} 1. e4?! $14 { b } 1... e5!! 2. Nf3 !!! $1234 1-0\n\n' * 2
    text += '[Event "plain"]\n[Result "0-1"]\n\n{a} 1. e4?! $14 { b } 1... e5 *\n\n' * 2

    def read():
        return [(write_pgn(game), game.illegal, game.warnings()) for game in games(text)]

    expected = read()
    for size in (1, 2, 7, 50):
        monkeypatch.setattr(reading, "CHUNK", size)
        assert read() == expected
    for module in (movetext, pgn):
        monkeypatch.setattr(module, "read_plain_moves", lambda text, codes, at, *_: at)
    assert read() == expected


@pytest.mark.parametrize(
    ("text", "nags"),
    [
        ("1. d4 d5 2. c4± e6 3. Nc3+- Nf6=", [set(), set(), {16}, set(), {18}, {10}]),
        ("1. e4 ⩲ e5∞ 2. f4 ?", [{14}, {13}, {2}]),
        ("1. e4$1e5", [{1}, set()]),
        ("1. e4!?+/- f5??-+ 2. Qh5++= N g6 ∞", [{5, 16}, {4, 19}, {14, 146}, {13}]),
    ],
)
def test_glyphs_stay_with_their_moves(text, nags):
    (game,) = games(text)
    assert ([node.nags for node in game.mainline()], game.illegal) == (nags, None)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ('[Event "a" ] [Site "b"]', {"Event": "a", "Site": "b"}),
        ('[ Event  "a "b" [c]"]\n[Site "C:\\"]', {"Event": 'a "b" [c]', "Site": "C:\\"}),
        ('[white “A”] [Black B]\n[Round "3"', {"White": "A", "Black": "B", "Round": "3"}),
    ],
)
def test_loose_tags_are_read(text, tags):
    assert [game.tags for game in games(f"{text}\n1. e4")] == [tags]


@pytest.mark.parametrize("ending", ["1-0 {on time}", "1-0\n{on time}\n", "1-0 ; on time", "1-0 on time"])
def test_a_comment_after_the_result_is_the_last_moves(ending):
    first, second = games(f'1. e4 e5 {ending}\n[Event "b"]\n1. d4 *')
    assert (first.comments, first.recorded, second.comments) == ({2: "on time"}, "1-0", {})


@pytest.mark.parametrize(
    ("text", "plies", "warning", "kept"),
    [
        ("1. d4 d5 {solid} } 2. c4", 3, "line 1: a '}' closes nothing", "solid"),
        ("1. d4 d5) 2. c4", 3, "line 1: a ')' closes nothing", "d5"),
        (
            "1. e4\n(1. d4 Ke7 2. c4 (2. e4)) e5",
            2,
            "line 2: in a variation, 1...Ke7: the king",
            "{Ke7 2. c4 (2. e4)}",
        ),
        ("1. e4 (a good move) e5", 2, "'a' is not a move", "{a good move}"),
        ("(1. d4) 1. e4", 1, "no move stands before it", "{1. d4}"),
        ("1. e4 e5 2. Pf3 Pc6", 4, "Dutch letters, which --language nl reads", "f3"),
    ],
)
def test_a_doubt_beside_the_main_line_is_a_warning(text, plies, warning, kept):
    (game,) = games(f"{text} 0-1")
    assert (game.plies, game.illegal, game.verdict().result) == (plies, None, "0-1")
    assert warning in game.warning() and kept in write_pgn(game)


ENGLISH = "1. e4 d5 2. exd5 Nf6 3. Bb5+ c6 4. dxc6 Qb6 5. cxb7+ Kd8 6. bxa8=Q Rg8 7. Ke2"


@pytest.mark.parametrize(
    ("language", "letters", "name"),
    [
        ("de", "KDTLS", "German"),
        ("fr", "RDTFC", "French"),
        ("es", "RDTAC", "Spanish"),
        ("it", "RDTAC", "Italian"),
        ("nl", "KDTLP", "Dutch"),
    ],
)
def test_other_languages_are_named_and_read_on_request(language, letters, name):
    text = ENGLISH.translate(str.maketrans("KQRBN", letters)) + " 1-0"
    (doubted,) = games(text)
    assert name in doubted.illegal.message and doubted.verdict().result == "*"
    foreign, english = games(f"{text}\n\n{ENGLISH} 1-0", language=language)
    assert summary(foreign) == summary(english) == summary(games(f"{ENGLISH} 1-0")[0])


def test_a_french_king_is_not_taken_for_a_rook_that_loses():
    (game,) = games("1. e4 e5 2. Re2 Re7 1-0")
    assert "French" in game.illegal.message and game.verdict().result == "*"
    (game,) = games("1. e4 e5 2. Nf3 Nc6 3. Re2 1-0")
    assert (game.illegal.reason, game.verdict().result) == ("wrong_pattern", "0-1")


@pytest.mark.parametrize("text", ["1. e9 e5 2. Nf3", "1. e4 e5 2. Nf3x", "e44 e5 Nf3 Nc6", "1. e4 e5 2. Xf3"])
def test_a_mistyped_game_is_no_title(text):
    assert [game.illegal.reason for game in games(text)] == ["unreadable"]


@pytest.mark.parametrize("text", ["e3e4", "e2 e5", "E2E5"])
def test_illegal_coordinates_are_one_illegal_move(text):
    game = read_moves(text, Position())
    assert (game.plies, game.verdict().result) == (0, "0-1")


@pytest.mark.parametrize(
    ("fen", "chess960"),
    [
        ("nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w KQkq - 0 1", True),
        ("1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq - 0 9", True),
        ("r3k2r/8/8/8/8/8/8/R4RK1 w KQkq - 0 9", False),
        ("2r1k2r/8/8/8/8/8/8/R4RK1 w q - 0 9", False),
        ("r3k2r/8/8/8/8/8/8/3RK2R w KQkq - 0 9", False),
    ],
)
def test_chess960_is_known_by_its_rights_and_stale_rights_are_not_it(fen, chess960):
    assert games(f'[FEN "{fen}"]\n*')[0].position.chess960 == chess960


@pytest.mark.parametrize("text", ['{"id": "x", "moves": "e4 e5"}', '[\n  {\n    "pgn": "1. e4 e5 2. Nf3"}]'])
def test_json_is_refused(text):
    with pytest.raises(ValueError, match="not PGN"):
        games(text)


def test_a_list_of_one_sides_moves_may_have_numbers_and_comments(tmp_path):
    (tmp_path / "list").write_text("# White\n1. e4 {best} 2.Nf3! (2. f4) ; why\n3. 0-0, e7e8q oops 1-0\n")
    assert listed_moves(str(tmp_path / "list")) == ["e4", "Nf3", "0-0", "e7e8q", "oops"]


def test_a_game_of_another_variant_is_one_unreadable_game():
    (game,) = games('[Variant "Antichess"]\n\n1. e3 b5 2. Bxb5 0-1')
    assert "Antichess" in game.illegal.message and game.verdict().result == "*"
    assert "{1. e3 b5 2. Bxb5}" in write_pgn(game)

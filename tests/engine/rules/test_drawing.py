from xml.etree import ElementTree

import pytest

from coachwhip.engine import A1, BLACK, E2, E4, H8, Arrow, Move, Piece, Position
from coachwhip.engine.rules.drawing import CHECK, LAST_MOVE, piece_svg


def elements(svg, tag, **attributes):
    found = ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}")
    return [element for element in found if attributes.items() <= element.attrib.items()]


def tinted(svg, color):
    return {(int(rect.get("x")), int(rect.get("y"))) for rect in elements(svg, "rect", fill=color)}


def test_each_man_is_drawn_on_its_square_from_either_side():
    position = Position("7k/8/8/8/8/8/1Q6/K7 b")
    queen = piece_svg(Piece.from_symbol("Q"))
    assert f'<g transform="translate(100 600)">{queen}' in position.svg()
    assert f'<g transform="translate(600 100)">{queen}' in position.svg(orientation=BLACK)
    assert len({piece_svg(Piece.from_symbol(symbol)) for symbol in "KQRBNPkqrbnp"}) == 12
    assert [text.text for text in elements(position.svg(orientation=BLACK), "text")[:2]] == ["1", "h"]
    assert not elements(position.svg(coordinates=False), "text")


def test_a_notebook_shows_the_last_move_and_the_check():
    position = Position("7k/8/8/8/8/8/2Q5/K7 w")
    assert not tinted(position._repr_svg_(), LAST_MOVE) | tinted(position._repr_svg_(), CHECK)
    position.push_san("Qb2+")
    assert tinted(position._repr_svg_(), LAST_MOVE) == {(200, 600), (100, 600)}
    assert tinted(position._repr_svg_(), CHECK) == {(700, 0)}
    assert tinted(position.svg(lastmove=Move(A1, H8)), LAST_MOVE) == {(0, 700), (700, 0)}
    assert not tinted(position.svg(lastmove=Move.null()), LAST_MOVE)


def test_arrows_point_from_tail_to_head():
    assert len({Position().svg(arrows=[arrow]) for arrow in (Move(E2, E4), (E2, E4), Arrow(E2, E4))}) == 1
    svg = Position().svg(arrows=[(E2, E4, "pink"), Arrow(E4, E4, "teal")])
    assert elements(svg, "path", fill="pink", transform="translate(450 650) rotate(-90.0)")
    assert elements(svg, "circle", stroke="teal", cx="450", cy="450")
    with pytest.raises(IndexError):
        Position().svg(arrows=[(E2, 64)])


def test_a_colour_stays_text():
    color = '"/><script>&'
    svg = Position().svg(fill={E4: color}, arrows=[(E2, E4, color)])
    assert tinted(svg, color) == {(400, 400)} and not elements(svg, "script")

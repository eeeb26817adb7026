"""The root of a game's tree, and the tree as a flat list of tokens in the order of PGN.

A game that is read keeps its tokens, and grows nodes only when one is asked for. The main line is also the
history of `position`, and its comments are also a dictionary by ply. Users may change any of these, and the
root brings the others up to date.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from coachwhip.engine.core.chess import Move, rewind
from coachwhip.engine.games.node import ChildNode, GameNode
from coachwhip.engine.rules.position import Position

OPEN, CLOSE = ("(",), (")",)
Token = Move | str | int | tuple[str]  # a move, a comment, a glyph's number, or a variation's bracket


def _grow(root: GameNode, tokens: Iterable[Any]) -> None:
    node: Any = root
    outer: list[GameNode] = []
    leading: list[Any] | None = None  # the notes of a variation that has no move yet
    for token in tokens:
        if type(token) is Move:
            node = ChildNode(node, token)
            if leading:
                node.starting_comments.extend(note for note in leading if isinstance(note, str))
                node.starting_nags.update(note for note in leading if isinstance(note, int))
            leading = None
        elif type(token) is not tuple:
            if leading is None:
                _add_note(node, token)
            else:
                leading.append(token)
        elif token == OPEN:
            outer.append(node)
            node, leading = node.parent, []
        else:
            node = outer.pop()
            for note in leading or ():
                _add_note(node, note)
            leading = None


def _add_note(node: GameNode, note: str | int) -> None:
    if isinstance(note, str):
        node._comments.append(note)
    elif node._nags is None:
        node._nags = {note}
    else:
        node._nags.add(note)


def _notes(node: GameNode) -> list[Token]:
    return [*sorted(node._nags or ()), *node._comments]


def _move_and_notes(node: ChildNode) -> list[Token]:
    return [*sorted(node._starting_nags or ()), *(node._starting_comments or ()), node.move, *_notes(node)]


def _flatten(root: GameNode) -> Iterator[Token]:
    yield from _notes(root)
    waiting: list[GameNode | Token] = [root]  # a node stands for all that follows it
    while waiting:
        item = waiting.pop()
        if not isinstance(item, GameNode):
            yield item
        elif item._variations:
            main, *others = item._variations
            yield from _move_and_notes(main)
            waiting.append(main)
            for other in reversed(others):
                waiting += CLOSE, other, *reversed(_move_and_notes(other)), OPEN


class Root(GameNode):
    parent = move = None

    def __init__(self, position: Position, tokens: Iterable[Token] | None = None) -> None:
        GameNode.__init__(self, 0)
        self.position = position
        self._tokens = tokens  # until they are grown
        self._line: list[ChildNode] = []
        self._followed: tuple[int, int] | None = None  # the position, when the line last agreed with it
        self._by_ply: dict[int, str] = {}
        self._by_ply_leads = False  # it was handed out last, and so may be newer than the nodes

    def game(self) -> Any:
        return self

    def _main_line_is_cut(self) -> None:
        raise NotImplementedError

    def _grow(self) -> None:
        if self._tokens is not None:
            _grow(self, self._tokens)
            self._tokens, self._line = None, list(self._descendants())

    def _catch_up(self) -> None:
        if self._followed != (self.position._moves_made, self.position._key):
            self._follow_position()

    def _follow_position(self) -> None:
        self._grow()
        line, moves, same = self._line, self.position.move_stack, 0
        while same < min(len(line), len(moves)) and line[same].move == moves[same]:
            same += 1
        if same < len(line):
            line[same].parent._variations.clear()
            del line[same:]
        for move in moves[same:]:
            line.append(ChildNode(line[-1] if line else self, move))
        self._note_agreement()

    def _note_agreement(self) -> None:
        self._followed = self.position._moves_made, self.position._key

    def _is_on_line(self, node: GameNode) -> bool:
        self._catch_up()
        return node is self or (node._plies <= len(self._line) and self._line[node._plies - 1] is node)

    def _follow_tree(self, node: GameNode) -> None:
        """After the variations of `node` have changed."""
        plies = node._plies
        if not self._is_on_line(node) or node._variations[:1] == self._line[plies : plies + 1]:
            return
        self._give_comments_to_nodes()
        if plies < len(self._line):
            self._main_line_is_cut()
        rewind(self.position, plies)
        self._line[plies:] = node._descendants()
        for child in self._line[plies:]:
            self.position.push(child.move)
        self._note_agreement()

    @property
    def comments(self) -> dict[int, str]:
        """The main line's comments, by the plies made before them."""
        if not self._by_ply_leads:
            self._grow()
            self._by_ply.clear()
            for node in (self, *self._line):
                if node._comments:
                    self._by_ply[node._plies] = " ".join(node._comments)
            self._by_ply_leads = True
        return self._by_ply

    @comments.setter
    def comments(self, comments: dict[int, str]) -> None:
        self._by_ply, self._by_ply_leads = comments, True

    def _copy_comments_to_nodes(self) -> None:
        for node in (self, *self._line) if self._by_ply_leads else ():
            if (text := self._by_ply.get(node._plies, "")) != " ".join(node._comments):
                node._comments[:] = [text] if text else []

    def _give_comments_to_nodes(self) -> None:
        self._catch_up()
        self._copy_comments_to_nodes()
        self._by_ply_leads = False

    def mainline_moves(self) -> list[Move]:
        return self.position.move_stack

    def tokens(self) -> list[Token]:
        self._follow_position()
        self._copy_comments_to_nodes()
        return list(_flatten(self))

    def push(self, move: Move, comment: str = "") -> ChildNode:
        """Adds a move to the main line."""
        end = self.end()
        self.position.push(move)
        self._line.append(node := ChildNode(end, self.position.peek()))
        self._note_agreement()
        if comment:
            node._comments.append(comment)
            self._by_ply[node._plies] = comment
        return node

    def pop(self) -> Move:
        """Takes back the last move, with its notes and the variations that stand for it, and any ending."""
        self._catch_up()
        move = self.position.pop()
        node = self._line.pop()
        node.parent._variations.clear()
        self._by_ply.pop(node._plies, None)
        self._note_agreement()
        self._main_line_is_cut()
        return move

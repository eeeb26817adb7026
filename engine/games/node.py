"""The nodes of a game's tree. Their members are named and behave as in python-chess."""

from collections.abc import Iterable, Iterator
from typing import Any

from coachwhip.engine.core.chess import Move, rewind, san_at
from coachwhip.engine.games import notes
from coachwhip.engine.games.notes import Score
from coachwhip.engine.rules.position import Position


class GameNode:
    """A position in a game: its start, or what a move leads to."""

    __slots__ = ("_comments", "_nags", "_plies", "_variations")
    parent: "GameNode | None"
    move: Move | None

    def __init__(self, plies: int) -> None:
        self._plies = plies  # from the game's start
        self._variations: list[ChildNode] = []
        self._comments: list[str] = []
        self._nags: set[int] | None = None  # an empty set is larger than the rest of a node

    def game(self) -> Any:
        """The `Game` that the node belongs to."""
        raise NotImplementedError

    @property
    def variations(self) -> "list[ChildNode]":
        """The moves from here, the main one first. Change which that is by the methods, not in the list."""
        self.game()._catch_up()
        return self._variations

    @variations.setter
    def variations(self, variations: "Iterable[ChildNode]") -> None:
        self.variations[:] = variations
        self.game()._follow_tree(self)

    @property
    def nags(self) -> set[int]:
        self.game()._catch_up()
        if self._nags is None:
            self._nags = set()
        return self._nags

    @nags.setter
    def nags(self, nags: Iterable[int]) -> None:
        self.game()._catch_up()
        self._nags = set(nags)

    def _own_comments(self) -> list[str]:
        self.game()._give_comments_to_nodes()
        return self._comments

    @property
    def comment(self) -> str:
        """All that is said after the move, or before the game's first."""
        return " ".join(self._own_comments())

    @comment.setter
    def comment(self, text: str) -> None:
        self._own_comments()[:] = [text] if text else []

    def _set_command(self, name: str, value: str | None) -> None:
        comments = self._own_comments()
        comments[:] = notes.with_command(comments, name, value)

    def clock(self) -> float | None:
        """The seconds that the mover has left."""
        return notes.read_clock(self._own_comments())

    def set_clock(self, seconds: float | None) -> None:
        self._set_command("clk", None if seconds is None else notes.write_time(seconds))

    def emt(self) -> float | None:
        """The seconds that the move took."""
        return notes.read_move_time(self._own_comments())

    def set_emt(self, seconds: float | None) -> None:
        self._set_command("emt", None if seconds is None else notes.write_time(seconds))

    def eval(self) -> Score | None:
        return notes.read_eval(self._own_comments(), not self.turn())[0]

    def eval_depth(self) -> int | None:
        return notes.read_eval(self._own_comments(), not self.turn())[1]

    def set_eval(self, score: Score | None, depth: int | None = None) -> None:
        self._set_command("eval", score and notes.write_eval(score, depth))

    def ply(self) -> int:
        """The half-moves since the start of the game, by the FEN's move number."""
        position: Position = self.game().position
        return position.ply() - position._moves_made + self._plies

    def turn(self) -> bool:
        return self.ply() % 2 == 0

    def board(self) -> Position:
        """A new position, with the moves that lead here."""
        node, moves = self, []
        while isinstance(node, ChildNode) and not node.is_mainline():
            moves.append(node.move)
            node = node.parent
        position: Position = self.game().position.copy()
        rewind(position, node._plies)
        for move in reversed(moves):
            position.push(move)
        return position

    def is_mainline(self) -> bool:
        return bool(self.game()._is_on_line(self))

    def is_end(self) -> bool:
        return not self.variations

    def is_main_variation(self) -> bool:
        return self.parent is None or self.parent.next() is self

    def starts_variation(self) -> bool:
        return not self.is_main_variation()

    def next(self) -> "ChildNode | None":
        variations = self.variations
        return variations[0] if variations else None

    def _descendants(self) -> "Iterator[ChildNode]":
        node = self
        while node._variations:
            node = node._variations[0]
            yield node

    def mainline(self) -> "list[ChildNode]":
        """The main line after this node."""
        self.game()._catch_up()
        return list(self._descendants())

    def mainline_moves(self) -> list[Move]:
        return [node.move for node in self.mainline()]

    def end(self) -> "GameNode":
        """The last node of the main line from here."""
        line = self.game()._line if self.is_mainline() else self.mainline()
        return line[-1] if line else self

    def variation(self, which: "int | Move | GameNode") -> "ChildNode":
        """The child with this index or this move."""
        if isinstance(which, int):
            return self.variations[which]
        for child in self.variations:
            if child is which or child.move == which:
                return child
        raise KeyError(which)

    def has_variation(self, which: "int | Move | GameNode") -> bool:
        try:
            self.variation(which)
        except LookupError:
            return False
        return True

    __getitem__, __contains__ = variation, has_variation

    def add_line(
        self,
        moves: Iterable[Move],
        *,
        comment: str = "",
        starting_comment: str = "",
        nags: Iterable[int] = (),
    ) -> "GameNode":
        """Adds a variation and returns its last node, which gets the notes. Raises IllegalMoveError."""
        position, node = self.board(), self
        legal = []
        for move in moves:
            position.push(move)
            legal.append(position.peek())
        for move in legal:
            node = ChildNode(node, move)
        if legal and starting_comment:
            self._variations[-1].starting_comments.append(starting_comment)
        self.game()._follow_tree(self)
        if comment:
            node._own_comments().append(comment)
        if nags := set(nags):
            node.nags |= nags
        return node

    def add_variation(
        self, move: Move, *, comment: str = "", starting_comment: str = "", nags: Iterable[int] = ()
    ) -> "ChildNode":
        self.add_line([move], comment=comment, starting_comment=starting_comment, nags=nags)
        return self._variations[-1]

    def add_main_variation(self, move: Move, *, comment: str = "", nags: Iterable[int] = ()) -> "ChildNode":
        child = self.add_variation(move, comment=comment, nags=nags)
        self.promote_to_main(child)
        return child

    def _shift(self, which: "int | Move | GameNode", places: int) -> None:
        child = self.variation(which)
        others = [other for other in self._variations if other is not child]
        others.insert(max(self._variations.index(child) + places, 0), child)
        self.variations = others

    def promote_to_main(self, which: "int | Move | GameNode") -> None:
        self._shift(which, -len(self.variations))

    def promote(self, which: "int | Move | GameNode") -> None:
        self._shift(which, -1)

    def demote(self, which: "int | Move | GameNode") -> None:
        self._shift(which, 1)

    def remove_variation(self, which: "int | Move | GameNode") -> None:
        child = self.variation(which)
        self.variations = [other for other in self._variations if other is not child]


def _node_at(game: GameNode, path: list[int]) -> GameNode:
    for index in path:
        game = game.variations[index]
    return game


class ChildNode(GameNode):
    """A move, and the position that it leads to. `add_variation` makes one."""

    __slots__ = ("_game", "_starting_comments", "_starting_nags", "move", "parent")
    parent: GameNode
    move: Move

    def __init__(self, parent: GameNode, move: Move) -> None:
        GameNode.__init__(self, parent._plies + 1)
        self.parent, self.move, self._game = parent, move, parent.game()
        self._starting_comments: list[str] | None = None
        self._starting_nags: set[int] | None = None
        parent._variations.append(self)

    def game(self) -> Any:
        return self._game

    @property
    def comments(self) -> list[str]:
        return self._own_comments()

    @comments.setter
    def comments(self, comments: Iterable[str]) -> None:
        self._own_comments()[:] = comments

    @property
    def starting_comments(self) -> list[str]:
        """What is said before the move, if it begins a variation."""
        if self._starting_comments is None:
            self._starting_comments = []
        return self._starting_comments

    @starting_comments.setter
    def starting_comments(self, comments: Iterable[str]) -> None:
        self._starting_comments = list(comments)

    @property
    def starting_nags(self) -> set[int]:
        if self._starting_nags is None:
            self._starting_nags = set()
        return self._starting_nags

    def san(self) -> str:
        return san_at(self._game.position if self.is_mainline() else self.board(), self._plies - 1)

    def uci(self) -> str:
        return self.move.uci()

    def __repr__(self) -> str:
        return f"<ChildNode {move_number(self.ply() - 1)} {self.san()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """As its game and the way from there, since a long chain of nodes is too deep for pickle."""
        path: list[int] = []
        node: GameNode = self
        while node.parent:
            path.append(node.parent.variations.index(node))  # type: ignore[arg-type]
            node = node.parent
        return _node_at, (self._game, path[::-1])


def move_number(ply: int) -> str:
    """`12.` or `12...`, for the move made after `ply` half-moves."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"

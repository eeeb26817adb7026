"""Tells a Python player from a UCI engine that is written in Python, without running either."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path


def _run_on_import(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The statements outside functions, classes, loops and `if __name__ == ...`."""
    for node in nodes:
        if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            yield from _run_on_import(node.orelse)
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _run_on_import(ast.iter_child_nodes(node))
        else:
            yield node


def _offers_move(node: ast.AST, says_uciok: bool) -> bool:
    match node:
        case ast.FunctionDef(name="move", args=signature):
            needed = [*signature.posonlyargs, *signature.args][: -len(signature.defaults) or None]
            return not says_uciok or [argument.arg for argument in needed[1:]] in ([], ["limits"])
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return not says_uciok
        case ast.ImportFrom(names=names):
            return any((alias.asname or alias.name) == "move" for alias in names)
        case ast.Assign(value=value) | ast.AnnAssign(value=value) if not isinstance(
            value, ast.Constant | None
        ):
            stored = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            return any(name.id == "move" for name in stored)
    return False


def is_player(path: str) -> bool:
    """Whether importing the file gives a `move`. One that cannot be read is a player, whose host says why."""
    try:
        source = Path(path).read_bytes()
        module = ast.parse(source, path)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return True
    return any(_offers_move(node, b"uciok" in source) for node in _run_on_import(module.body))

"""Runs a Python player in this process, for `match` and `play`: a line of JSON in, a line of JSON out."""

import contextlib
import importlib.util
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from coachwhip.engine import Limits, Position
from coachwhip.uci.cli.arguments import Arguments, Parser
from coachwhip.uci.cli.context import Context
from coachwhip.uci.syntax.parsing import read_position

MAX_DETAIL = 4000


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=Path)


def _told_limits(move: Callable[..., object]) -> Callable[[Position, Limits], object]:
    """A second parameter with a default, as in `move(position, depth=3)`, is the player's own business."""
    for at, parameter in enumerate(list(inspect.signature(move).parameters.values())[1:]):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.name == "limits" and parameter.kind != parameter.POSITIONAL_ONLY:
            return lambda position, limits: move(position, limits=limits)
        if at == 0 and parameter.default is parameter.empty:
            return move
    return lambda position, limits: move(position)


@cache
def _load(path: Path) -> Callable[[Position, Limits], object]:
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    name = path.stem if path.stem not in sys.modules else "coachwhip_player"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    function = getattr(module, "move", None)
    if not callable(function):
        raise AttributeError(
            f'{path.name} has no function move(position). A UCI engine can be named as "python {path.name}"'
        )
    return _told_limits(function)


def _players_traceback(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_globals is globals() or "importlib" in frames.tb_frame.f_code.co_filename
    ):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()[-MAX_DETAIL:]


def _answer(path: Path, request: dict[str, Any]) -> dict[str, str]:
    try:
        choose = _load(path)
        if "seed" in request:
            random.seed(request["seed"])
            return {"move": ""}
        move = choose(
            read_position(request["position"].split(), request["chess960"]), Limits(**request["limits"])
        )
        if isinstance(move, str) or hasattr(move, "uci"):
            return {"move": str(move).strip()[:100]}
        return {
            "reason": "illegal_move",
            "detail": f"move() returned {repr(move)[:100]}, which is not a move",
        }
    except BaseException as error:
        return {"reason": "crash", "detail": _players_traceback(error)}


def run(arguments: Arguments, context: Context) -> int:
    """The pipes move to descriptors of their own, so that the player's `print` and `input` cannot hurt."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        with contextlib.suppress(OSError):
            for line in requests:
                if (request := json.loads(line)) is None:
                    break
                answers.write(json.dumps(_answer(arguments.file, request)).encode() + b"\n")
    return 0

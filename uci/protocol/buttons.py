"""The puzzles for a GUI, which cannot type: a button runs a command with the options as its arguments."""

from typing import Any

from coachwhip.uci.cli.context import Context
from coachwhip.uci.commands import run_command


def press(button: str, values: dict[str, Any], context: Context) -> None:
    (_run_placements if button == "Run Placements" else _run_rookbishop)(values, context)


def _run_rookbishop(values: dict[str, Any], context: Context) -> None:
    """No games means the exact odds, and the seed 0 a new one."""
    games, seed = values["RookBishop Games"], values["RookBishop Seed"]
    words = ["rookbishop"]
    words += [
        f"--{name.lower()}={values[f'RookBishop {name}']}" for name in ("Rounds", "Rook", "Bishop", "Rule")
    ]
    words += ["--exact"] if games == 0 else [f"--games={games}"] if games > 1 else []
    run_command([*words, f"--seed={seed}"] if seed else words, context)


def _run_placements(values: dict[str, Any], context: Context) -> None:
    words = [
        "placements",
        f"{values['Placements Rows']}x{values['Placements Columns']}",
        values["Placements Pieces"],
    ]
    run_command([*words, f"--limit={values['Placements Limit']}"], context)
    if not context.stop.is_set():
        show = context.write
        context.write = lambda count: show(b"Total solutions: " + bytes(count))
        run_command([*words, "--count"], context)

"""Pickles name the modules of their classes. These are the names that version 1 has for them."""

import sys
from importlib import import_module

MOVED = {
    "core.errors": "core.rules.errors",
    "game": "games.game",
    "limits": "search.limits",
    "outcome": "rules.outcome",
    "pieces": "rules.pieces",
    "position": "rules.position",
    "report": "search.line",
    "stop": "runtime.stop",
}

for old, new in MOVED.items():
    sys.modules[f"{__package__}.{old}"] = import_module(f"{__package__}.{new}")

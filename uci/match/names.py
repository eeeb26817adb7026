"""What the players of a match are called."""

from contextlib import suppress
from functools import partial

from coachwhip.engine import Stop
from coachwhip.engine.runtime.jobs import Workers, run_in_order
from coachwhip.uci.cli.text import inert_line
from coachwhip.uci.client.client import Client
from coachwhip.uci.client.process import ProcessError
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.players import kind_of


def own_name(spec: Spec, stop: Stop) -> str:
    """Starts an engine to ask for its `id name`. Why one does not answer is told when it is to play."""
    if spec.words != ("self",) and kind_of(spec) == "engine":
        with suppress(ProcessError), Client(spec) as client, stop.calling(client.process.kill):
            if name := client.introduce().name:
                return spec.named(name)
    return spec.name


def _numbered(names: list[str]) -> list[str]:
    names = [inert_line(name) for name in names]
    return [
        f"{name} #{names[: at + 1].count(name)}" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]


def given_names(text: str, players: int) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(names) != players or not all(names):
        raise ValueError(f"--names needs {players} names, with commas between them")
    return _numbered(names)


def own_names(specs: list[Spec], workers: Workers, stop: Stop) -> list[str]:
    """Two builds of an engine, such as ./new and ./old, are better told apart by their files."""
    names = list(run_in_order((partial(own_name, spec) for spec in specs), workers, stop))
    names += [spec.name for spec in specs[len(names) :]]  # if stopped
    files = {name: {s.name for s, n in zip(specs, names, strict=True) if n == name} for name in names}
    return _numbered([s.name if len(files[n]) > 1 else n for s, n in zip(specs, names, strict=True)])

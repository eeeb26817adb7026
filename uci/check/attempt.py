"""Tries one case on an engine."""

from typing import Literal, NamedTuple

from coachwhip.engine import Stop
from coachwhip.uci.check.cases import Case
from coachwhip.uci.check.dialogue import Dialogue, Fault, Late, NotOffered
from coachwhip.uci.client.process import ProcessError
from coachwhip.uci.client.spec import Spec

TRIES = 3  # for an answer that is only late


class Finding(NamedTuple):
    engine: str  # its id name, if it gave one
    result: Literal["passed", "failed", "warned", "skipped"]
    reason: str = ""
    transcript: tuple[str, ...] = ()


def _converse(case: Case, engine: Dialogue) -> Exception | None:
    try:
        engine.send(*case.before_uci)
        engine.greet()
        case.script(engine)
        if not engine.has_left:
            engine.ready()  # which shows a second bestmove, or a crash after the first
    except (Fault, NotOffered, ProcessError) as error:
        return error
    finally:
        engine.process.close()
    return None


def attempt(case: Case, spec: Spec, margin: float, stop: Stop) -> Finding:
    """Raises ProcessError or ValueError if the engine cannot be started as `spec` says."""
    for _ in range(TRIES):
        engine = Dialogue(spec, margin)
        with stop.calling(engine.process.kill):
            error = _converse(case, engine)
        if not isinstance(error, Late):
            break
    name = engine.greeting.name
    if error is None:
        return Finding(name, "passed")
    if isinstance(error, NotOffered):
        return Finding(name, "skipped", str(error))
    return Finding(name, "failed" if case.required else "warned", str(error), tuple(engine.transcript()))

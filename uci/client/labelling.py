"""Has any UCI engine, the teacher, score positions for training."""

from collections.abc import Sequence

from coachwhip.engine import Position, Stop
from coachwhip.engine.training.samples import family
from coachwhip.uci.client.client import Client, last_lines
from coachwhip.uci.client.process import ProcessError
from coachwhip.uci.client.spec import Spec

# UCI does not promise that an engine takes requests while it searches. These do, which halves the waiting.
TAKE_REQUESTS_AHEAD = ("Stockfish", "Coachwhip")
REQUESTS_AHEAD = 16  # few enough for their answers to fit the pipe
SEARCH_SECONDS = 600.0


def label_positions(teacher: Spec, fens: Sequence[str], depth: int, lines: int, stop: Stop) -> bytes:
    samples = []
    with Client(teacher) as client, stop.calling(client.process.kill):
        client.greet()
        if lines > 1:
            client.set_option("MultiPV", str(lines))
        batch = REQUESTS_AHEAD if client.name.startswith(TAKE_REQUESTS_AHEAD) else 1
        for start in range(0, len(fens), batch):
            asked = fens[start : start + batch]
            client.process.send(*(f"position fen {fen} 0 1\ngo depth {depth}" for fen in asked))
            for fen in asked:
                try:
                    found = last_lines(client.process.read_through("bestmove", SEARCH_SECONDS))
                    samples.append(
                        family(Position(fen), [(i.score, i.moves) for i in found if not i.is_mate])
                    )
                except TimeoutError:
                    raise ProcessError(f"{client.name} gave no answer for {fen}") from None
    return b"".join(samples)

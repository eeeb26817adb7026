"""`match` beside fastchess: the same games, between two Stockfishes with a node limit, one at a time."""

import shlex
import tempfile
from pathlib import Path

from measure import COACHWHIP, SHARED, peer, race, show

PAIRS = 15
NODES = 2000


def main(folder):
    book, engine = folder / "book.epd", peer("stockfish")
    book.write_text("\n".join((SHARED / "data/openings/8moves_v3.epd").read_text().splitlines()[:PAIRS]))
    ours = f"{shlex.join(COACHWHIP)} match {engine} {engine} --nodes {NODES} --games {2 * PAIRS} --openings {book} --concurrency 1"
    theirs = f"{peer('fastchess')} -engine name=a -engine name=b -each cmd={engine} nodes={NODES} -rounds {PAIRS} -repeat -openings file={book} format=epd"
    mine, other = race(
        f"cd {folder}; rm -f a.pgn; {ours} --pgn a.pgn", f"cd {folder}; {theirs} -pgnout file=b.pgn", rounds=2
    )
    show(
        f"games a minute at {NODES} nodes",
        f"{120 * PAIRS / mine:.0f} against {120 * PAIRS / other:.0f}: {other / mine:.0%}",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

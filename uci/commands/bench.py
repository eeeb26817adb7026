"""Searches fixed positions to a fixed depth on one thread.

The node count is the same on every machine, so it shows whether a change alters the search.

examples:
  coachwhip bench
  coachwhip bench 16
"""

from pathlib import Path

from coachwhip.engine import Engine, Limits
from coachwhip.engine.core.rules.constants import MAX_DEPTH
from coachwhip.engine.games.epd import read_epd
from coachwhip.uci.cli.arguments import Arguments, Parser, whole_number
from coachwhip.uci.cli.context import Context

POSITIONS = Path(__file__).with_name("bench.epd")


def configure(parser: Parser) -> None:
    parser.add_argument(
        "depth", nargs="?", type=whole_number(1, MAX_DEPTH), default=13, metavar="DEPTH", help="default: 13"
    )


def run(arguments: Arguments, context: Context) -> int:
    engine, nodes, seconds = Engine(), 0, 0.0
    for record in read_epd(POSITIONS):
        line = engine.search(record.position, Limits(depth=arguments.depth), stop=context.stop)
        if context.stop.is_set():
            context.say(f"Stopped: the count is partial, {nodes} so far")
            return 0
        nodes, seconds = nodes + line.nodes, seconds + line.seconds
        context.say(f"{line.nodes:>10} {line.move!s:<5} {record.position.fen()}")
    context.say(f"{nodes} nodes {int(nodes / seconds)} nps")
    return 0

"""The parser of a command's words, and the flags that several commands share."""

import argparse
import math
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from coachwhip.engine.search.limits import MAX_THREADS
from coachwhip.uci.cli.context import Context

if TYPE_CHECKING:
    from coachwhip.engine.runtime.jobs import Workers

Arguments = argparse.Namespace


class HelpWanted(Exception):
    pass


class _HelpFormatter(argparse.HelpFormatter):
    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """Fills prose and the rows of a table anew. An example stays one line, to be copied."""
        lines = []
        for block in re.split(r"\n(?=\n|  \S)|(?<=\n)\n", text):
            row = re.match(r"  \S.*?  +|  |", block)
            assert row
            if block.startswith("  coachwhip "):
                lines.append(block)
            else:
                lines.append(row[0] + super()._fill_text(block[row.end() :], width, " " * row.end()).lstrip())
        return "\n".join(lines)


class Parser(argparse.ArgumentParser):
    """Raises where argparse would print and exit, since a session must live on."""

    def __init__(self, command: str, documentation: str) -> None:
        description, found, examples = documentation.partition("\nexamples:")
        super().__init__(
            prog=f"coachwhip {command}",
            description=description,
            epilog=found + examples,
            formatter_class=_HelpFormatter,
            allow_abbrev=False,  # a flag added later would break an abbreviation
        )
        self.color = False  # from Python 3.14 on; `say` would spell the colours out

    def print_help(self, file: object = None) -> NoReturn:
        raise HelpWanted

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            if least <= int(text) <= most:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a whole number from {least} to {most}")

    return read


def real_number(least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a number from {least:g} to {most:g}")
        return number

    return read


SEED = whole_number(0, 2**64 - 1)
SECONDS = real_number(0.001, 1e6)


def add_position(parser: Parser) -> None:
    parser.add_argument("--fen", help="the position (default: the start, or the session's)")
    parser.add_argument("--chess960", action="store_true", help="castle by the rules of Chess960")


def add_threads(parser: Parser) -> None:
    parser.add_argument(
        "--threads", type=whole_number(1, MAX_THREADS), metavar="N", help="default: all cores"
    )


def add_scheduler(parser: Parser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the work to this Dask cluster")


def add_checkpoint(parser: Parser) -> None:
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FILE", help="keep progress here, and resume from it"
    )


def workers_for(
    threads: int | None, scheduler: str | None, context: Context
) -> AbstractContextManager["Workers"]:
    if scheduler is None:
        from coachwhip.engine.runtime.jobs import local_workers

        return local_workers(threads)
    from coachwhip.engine.runtime.cluster import cluster_workers

    return cluster_workers(scheduler, context.remark)

"""Reads all of each Syzygy table, and compares it with the checksum that it carries.

The exit status is 1 if a table is damaged.

examples:
  coachwhip tables ~/syzygy
  coachwhip tables wdl dtz/KRPvKR.rtbz
"""

from pathlib import Path

from coachwhip.engine.lookup.checksum import check_table
from coachwhip.engine.lookup.tablebase import is_table_name, table_files
from coachwhip.uci.cli.arguments import Arguments, Parser
from coachwhip.uci.cli.context import Context


def configure(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a table, or a folder of them")


def _tables_at(path: Path) -> list[Path]:
    found = [path] if is_table_name(path) else [] if path.is_file() else table_files(path)
    if not found:
        raise ValueError(f"{path} neither is nor holds a Syzygy table, such as KQvK.rtbw")
    return found


def run(arguments: Arguments, context: Context) -> int:
    files = [file for path in arguments.paths for file in _tables_at(path)]
    total, done, sound, damaged = sum(file.stat().st_size for file in files), 0, 0, 0
    with context.progress("Checking") as progress:
        for file in files:
            try:
                for size in check_table(file):
                    if context.stop.is_set():
                        context.say(f"Stopped after {sound} sound and {damaged} damaged, of {len(files)}")
                        return int(damaged > 0)
                    done += size
                    progress(done, total)
                sound += 1
            except (ValueError, OSError) as error:
                context.say(f"{file}: {getattr(error, 'strerror', None) or error}")
                damaged += 1
    context.say(f"{sound} sound, {damaged} damaged")
    return int(damaged > 0)

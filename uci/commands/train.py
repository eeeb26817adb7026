"""Makes a network, in steps that share one folder. Run a step again and it carries on where it stopped.

  stream     plays, labels and fits at once, with a teacher that scores batches (build/teacher.cpp)
  generate   plays fast games, and writes their positions to FOLDER/*.epd
  label      has a teacher, any UCI engine, score each .epd into a .samples file
  fit        fits a network to the .samples files
  wdl        fits the win-draw-loss model to the games of FOLDER/*.pgn, as `match` writes them

examples:
  coachwhip train stream run --teacher ./teacher --start built-in --samples 1000000000
  coachwhip train generate data --shards 100
  coachwhip train label data --teacher "stockfish Hash=1"
  coachwhip train fit data --output new.nnue
  coachwhip match "self EvalFile=new.nnue" self --tc 2+0.02 --sprt 0 10
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from coachwhip.engine.core.nnue.shape import MAX_WIDTH, THREAT_STEP
from coachwhip.engine.core.samples.constants import MAX_FAMILY, WITNESSED
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.runtime.jobs import Task, run_in_order
from coachwhip.engine.search.network import BUILT_IN, read_weights
from coachwhip.engine.search.shape import ZONE_MAPS, Shape
from coachwhip.engine.training.fitting import Fitting
from coachwhip.engine.training.games import generate_positions
from coachwhip.engine.training.learner import Learner, Recipe, choose_gpu
from coachwhip.engine.training.samples import SAMPLE_SIZE, write_samples
from coachwhip.engine.training.stream import Source, Stream
from coachwhip.engine.training.team import MAX_THREADS
from coachwhip.engine.training.wdl import fit_model, observations
from coachwhip.uci.cli.arguments import (
    SEED,
    Arguments,
    Parser,
    add_scheduler,
    add_threads,
    real_number,
    whole_number,
    workers_for,
)
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import PositionFile
from coachwhip.uci.client.labelling import label_positions
from coachwhip.uci.client.spec import find_program, parse_spec

_Result = TypeVar("_Result")


def configure(parser: Parser) -> None:
    parser.add_argument("step", choices=list(STEPS))
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=SEED, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--depth",
        type=whole_number(1, 40),
        metavar="N",
        help="of the games (default: 4, or 2 in a stream) or the teacher (default: 1)",
    )
    add_threads(parser)
    add_scheduler(parser)
    group = parser.add_argument_group("generate")
    group.add_argument(
        "--shards", type=whole_number(1, 10**6), default=100, metavar="N", help="files (default: 100)"
    )
    group.add_argument(
        "--shard-size",
        type=whole_number(1, 10**6),
        default=10_000,
        metavar="N",
        help="positions in each (default: 10000)",
    )
    group.add_argument("--openings", metavar="FILE", help="EPD or PGN: start half of the games from these")
    group = parser.add_argument_group("label and stream")
    group.add_argument(
        "--teacher",
        default="self",
        metavar="ENGINE",
        help="as a player of `match` (default: self); for a stream, a command line",
    )
    group.add_argument(
        "--lines",
        type=whole_number(1, WITNESSED),
        default=12,
        metavar="N",
        help="samples for each position: MultiPV lines, or what its search evaluates (default: 12)",
    )
    group = parser.add_argument_group("fit and stream")
    group.add_argument("--output", type=Path, metavar="FILE", help="default: FOLDER/network.nnue")
    group.add_argument("--start", metavar="FILE", help="a network to carry on from, or built-in")
    group.add_argument(
        "--hidden", type=whole_number(32, MAX_WIDTH), metavar="N", help="default: as --start, or 256"
    )
    group.add_argument(
        "--zones", type=int, choices=list(ZONE_MAPS), help="of the king (default: as --start, or 8)"
    )
    group.add_argument("--deep", action="store_true", help="paired products and two more layers")
    group.add_argument(
        "--byte-rows", action="store_true", help="half the size and faster, but cuts large weights of --start"
    )
    group.add_argument(
        "--threats",
        type=whole_number(THREAT_STEP, MAX_WIDTH // 2),
        metavar="N",
        help="sums of a deep network that threat inputs feed (default: as --start, or none)",
    )
    group.add_argument("--epochs", type=whole_number(1, 10_000), default=10, metavar="N", help="default: 10")
    group.add_argument(
        "--batch",
        type=whole_number(1, 10**6),
        default=1024,
        metavar="N",
        help="positions, each with its lines (default: 1024)",
    )
    group.add_argument("--rate", type=real_number(1e-6, 1), default=0.002, help="default: 0.002")
    group.add_argument("--decay", type=real_number(0, 1), default=0.05, help="default: 0.05")
    group.add_argument(
        "--device",
        choices=["auto", "cpu", "gpu"],
        default="auto",
        help="default: auto, a GPU if PyTorch is installed and finds one",
    )
    group.add_argument(
        "--fit-threads",
        type=whole_number(1, MAX_THREADS),
        default=1,
        metavar="N",
        help="that share each batch on the CPU (default: 1)",
    )
    group = parser.add_argument_group("stream")
    group.add_argument(
        "--samples",
        type=whole_number(1, 10**13),
        default=10**9,
        metavar="N",
        help="in all (default: 1000000000)",
    )
    group.add_argument(
        "--round",
        type=whole_number(100, 10**9),
        default=10**7,
        metavar="N",
        help="samples between checkpoints, held in memory (default: 10000000)",
    )
    group.add_argument(
        "--reuse",
        type=whole_number(1, 100),
        default=1,
        metavar="N",
        help="learn each sample in N rounds, which takes N times the memory (default: 1)",
    )


def _files(folder: Path, suffix: str) -> list[Path]:
    files = sorted(folder.glob(f"*{suffix}"))
    if not files:
        raise ValueError(f"there is no {suffix} file in {folder}")
    return files


def _results(
    tasks: Iterable[Task[_Result]], targets: list[Path], arguments: Arguments, context: Context
) -> Iterator[tuple[_Result, Path]]:
    with (
        workers_for(arguments.threads, arguments.scheduler, context) as workers,
        context.progress(arguments.step) as progress,
    ):
        for done, result in enumerate(run_in_order(tasks, workers, context.stop, ahead=2)):
            yield result, targets[done]
            progress(done + 1, len(targets))


def _openings(arguments: Arguments, context: Context) -> list[str]:
    records = PositionFile(arguments.openings, context) if arguments.openings else ()
    return [record.position.fen() for record in records]


def _generate(arguments: Arguments, context: Context) -> None:
    openings = _openings(arguments, context)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    shards = {
        f"{arguments.seed}:{n}": arguments.folder / f"{arguments.seed}-{n:06}.epd"
        for n in range(arguments.shards)
    }
    missing = {seed: path for seed, path in shards.items() if not path.exists()}
    tasks = (
        partial(generate_positions, seed, arguments.shard_size, arguments.depth or 4, openings)
        for seed in missing
    )
    for positions, path in _results(tasks, list(missing.values()), arguments, context):
        with replacing(path) as file:
            file.write("".join(f"{fen}\n" for fen in positions).encode())
        context.say(f"{path}: {len(positions)} positions")


def _label(arguments: Arguments, context: Context) -> None:
    if arguments.lines > MAX_FAMILY:
        raise ValueError(f"--lines is at most {MAX_FAMILY} for label, and {arguments.lines} is more")
    teacher, depth = parse_spec(arguments.teacher), arguments.depth or 1
    missing = [path for path in _files(arguments.folder, ".epd") if not path.with_suffix(".samples").exists()]
    shards = ([record.position.fen().rsplit(" ", 2)[0] for record in read_epd(path)] for path in missing)
    tasks = (partial(label_positions, teacher, fens, depth, arguments.lines) for fens in shards)
    for samples, path in _results(
        tasks, [path.with_suffix(".samples") for path in missing], arguments, context
    ):
        write_samples(path, samples)
        context.say(f"{path}: {len(samples) // SAMPLE_SIZE} samples")


def _recipe(arguments: Arguments) -> Recipe:
    start = BUILT_IN if arguments.start == "built-in" else arguments.start and Path(arguments.start)
    base = read_weights(start)[0] if start else Shape(256)
    deep, byte_rows = arguments.deep or base.deep, arguments.byte_rows or base.byte_rows
    width, zones = arguments.hidden or base.pairs * (1 + deep), arguments.zones or base.zones
    shape = Shape(width, zones, deep, byte_rows, arguments.threats or base.threats)
    return Recipe(
        shape, arguments.batch, arguments.rate, arguments.decay, arguments.seed, start, arguments.fit_threads
    )


def _output(arguments: Arguments) -> Path:
    return Path(arguments.output or arguments.folder / "network.nnue")


def _checkpoint(arguments: Arguments) -> Path:
    return Path(arguments.folder, f"{_output(arguments).stem}.checkpoint")


def _save(learner: Learner, arguments: Arguments) -> None:
    with replacing(_output(arguments)) as file:
        file.write(learner.network())


def _device(gpu: str | None) -> str:
    return f"the GPU ({gpu})" if gpu else "the CPU"


def _fit(arguments: Arguments, context: Context) -> None:
    files, gpu = _files(arguments.folder, ".samples"), choose_gpu(arguments.device)
    fitting = Fitting(files, _recipe(arguments), arguments.epochs, _checkpoint(arguments), gpu)
    context.remark(f"Fitting {len(fitting.families)} families on {_device(gpu)}")
    with context.progress("fit") as progress:
        for epoch in fitting.epochs(context.stop, progress):
            context.say(f"Epoch {epoch.number}: loss {epoch.loss:.6f}, held out {epoch.held_out_loss:.6f}")
    if not context.stop.is_set():
        _save(fitting, arguments)
        context.say(f"Wrote {_output(arguments)}")


def _stream(arguments: Arguments, context: Context) -> None:
    if arguments.teacher == "self":
        raise ValueError("a stream needs --teacher, a program that scores batches: see build/teacher.cpp")
    program, *words = parse_spec(arguments.teacher).words
    source = Source(
        [find_program(program), *words], _openings(arguments, context), arguments.depth or 2, arguments.lines
    )
    arguments.folder.mkdir(parents=True, exist_ok=True)
    gpu = choose_gpu(arguments.device)
    size = min(arguments.round, arguments.samples)
    stream = Stream(_recipe(arguments), size, _checkpoint(arguments), gpu, arguments.reuse)
    context.remark(f"Fitting {stream.recipe.shape} on {_device(gpu)}")
    with (
        workers_for(arguments.threads, arguments.scheduler, context) as workers,
        context.progress("stream") as progress,
    ):
        for done in stream.rounds(source, arguments.samples, workers, context.stop, progress):
            context.say(f"{done.samples} samples: loss {done.loss:.6f}")
    if not context.stop.is_set():
        _save(stream, arguments)
        context.say(f"Wrote {_output(arguments)}")


def _wdl(arguments: Arguments, context: Context) -> None:
    seen = [observation for path in _files(arguments.folder, ".pgn") for observation in observations(path)]
    centre, spread = fit_model(seen)
    context.say(
        f"# For engine/search/scale.py, from {len(seen)} scores\nCENTRE = {centre}\nSPREAD = {spread}"
    )


STEPS = {"stream": _stream, "generate": _generate, "label": _label, "fit": _fit, "wdl": _wdl}


def run(arguments: Arguments, context: Context) -> int:
    STEPS[arguments.step](arguments, context)
    if context.stop.is_set():
        context.remark("Stopped: the result is partial. The same command carries on from here.")
    return 0

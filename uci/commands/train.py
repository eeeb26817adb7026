"""Makes a network, in steps that share one folder. Run a step again and it carries on where it stopped.

  generate   plays fast games, and writes their positions to FOLDER/*.epd
  label      has a teacher, any UCI engine, score each .epd into a .samples file
  fit        fits a network to the .samples files
  wdl        fits the win-draw-loss model to the games of FOLDER/*.pgn, as `match` writes them

examples:
  coachwhip train generate data --shards 100
  coachwhip train label data --teacher "stockfish Hash=1"
  coachwhip train fit data --output new.nnue
  coachwhip match "self EvalFile=new.nnue" self --tc 2+0.02 --sprt 0 10
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from coachwhip.engine.core.nnue.shape import HIDDEN
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.runtime.jobs import Task, run_in_order
from coachwhip.engine.training.games import generate_positions
from coachwhip.engine.training.samples import SAMPLE_SIZE, write_samples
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
from coachwhip.uci.client.labelling import label_positions
from coachwhip.uci.client.spec import parse_spec

_Result = TypeVar("_Result")


def configure(parser: Parser) -> None:
    parser.add_argument("step", choices=list(STEPS))
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=SEED, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--depth",
        type=whole_number(1, 40),
        metavar="N",
        help="of the games (default: 4) or the teacher (default: 1)",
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
    group.add_argument("--openings", metavar="FILE.epd", help="start half of the games from these")
    group = parser.add_argument_group("label")
    group.add_argument(
        "--teacher", default="self", metavar="ENGINE", help="as a player of `match` (default: self)"
    )
    group.add_argument(
        "--lines",
        type=whole_number(1, 64),
        default=12,
        metavar="N",
        help="MultiPV lines a position (default: 12)",
    )
    group = parser.add_argument_group("fit")
    group.add_argument("--output", type=Path, metavar="FILE", help="default: FOLDER/network.nnue")
    group.add_argument(
        "--hidden", type=whole_number(32, HIDDEN), default=HIDDEN, metavar="N", help=f"default: {HIDDEN}"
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


def _generate(arguments: Arguments, context: Context) -> None:
    openings = (
        [record.position.fen() for record in read_epd(arguments.openings)] if arguments.openings else []
    )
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
    teacher, depth = parse_spec(arguments.teacher), arguments.depth or 1
    missing = [path for path in _files(arguments.folder, ".epd") if not path.with_suffix(".samples").exists()]
    shards = ([record.position.fen().rsplit(" ", 2)[0] for record in read_epd(path)] for path in missing)
    tasks = (partial(label_positions, teacher, fens, depth, arguments.lines) for fens in shards)
    for samples, path in _results(
        tasks, [path.with_suffix(".samples") for path in missing], arguments, context
    ):
        write_samples(path, samples)
        context.say(f"{path}: {len(samples) // SAMPLE_SIZE} samples")


def _fit(arguments: Arguments, context: Context) -> None:
    from coachwhip.engine.training.fitting import Fitting, Recipe, choose_gpu

    output = arguments.output or arguments.folder / "network.nnue"
    recipe = Recipe(
        *(getattr(arguments, name) for name in ("hidden", "epochs", "batch", "rate", "decay", "seed"))
    )
    files, gpu = _files(arguments.folder, ".samples"), choose_gpu(arguments.device)
    fitting = Fitting(files, recipe, arguments.folder / f"{output.stem}.checkpoint", gpu)
    context.remark(f"Fitting {len(fitting.families)} families on {f'the GPU ({gpu})' if gpu else 'the CPU'}")
    with context.progress("fit") as progress:
        for epoch in fitting.epochs(context.stop, progress):
            context.say(f"Epoch {epoch.number}: loss {epoch.loss:.6f}, held out {epoch.held_out_loss:.6f}")
    if not context.stop.is_set():
        with replacing(output) as file:
            file.write(fitting.network())
        context.say(f"Wrote {output}")


def _wdl(arguments: Arguments, context: Context) -> None:
    from coachwhip.engine.training.wdl import fit_model, observations

    seen = [observation for path in _files(arguments.folder, ".pgn") for observation in observations(path)]
    centre, spread = fit_model(seen)
    context.say(
        f"# For engine/search/scale.py, from {len(seen)} scores\nCENTRE = {centre}\nSPREAD = {spread}"
    )


STEPS = {"generate": _generate, "label": _label, "fit": _fit, "wdl": _wdl}


def run(arguments: Arguments, context: Context) -> int:
    STEPS[arguments.step](arguments, context)
    if context.stop.is_set():
        context.remark("Stopped: the result is partial. The same command carries on from here.")
    return 0

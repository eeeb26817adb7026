import ast
import os
import re
import subprocess
import sys
from collections import Counter

import pytest
import tune
import units
from support import ROOT, output, refusal

from coachwhip.engine.core import BUILD, runnable_builds
from coachwhip.engine.search.tuning import described

BENCH_NODES = 836113  # a change to this number is a change in play, and needs a match


@pytest.mark.parametrize("build", runnable_builds())
def test_each_build_names_itself_and_searches_the_pinned_nodes(build):
    environment = os.environ | {"COACHWHIP_CORE": build}
    assert build in output("--version", env=environment)
    assert re.fullmatch(rf"{BENCH_NODES} nodes \d+ nps", output("bench", env=environment).splitlines()[-1])


@pytest.mark.parametrize("build", sorted(set(runnable_builds()) - {BUILD}))
def test_the_other_builds_pass_the_tests_of_the_rules_and_the_network(build):
    tests = [
        "tests/engine/rules/test_position.py",
        "tests/engine/search/test_network.py",
        "tests/engine/training/test_training.py::test_the_engine_agrees_with_the_trainer",
        "tests/perft/test_counts.py",
    ]
    if "portable" in (build, BUILD):  # the other two share their puzzles' unit
        tests.append("tests/engine/puzzles/test_puzzles.py")
    command = [sys.executable, "-m", "pytest", "-q", "-k", "not public", *tests]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"COACHWHIP_CORE": build}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_an_unknown_build_is_refused():
    assert "COACHWHIP_CORE is 'fast'" in refusal("--version", env=os.environ | {"COACHWHIP_CORE": "fast"})


@pytest.mark.parametrize("unit", units.unit_names())
def test_names_are_unique_within_a_unit(unit):
    """A unit is one namespace, in which a second definition would silently replace the first."""
    names = Counter()
    for path in units.modules(unit):
        for statement in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                names[statement.name] += 1
            elif isinstance(statement, ast.Assign):
                names.update(target.id for target in statement.targets if isinstance(target, ast.Name))
    assert names and [name for name, count in names.items() if count > 1] == []


def test_a_session_starts_without_the_heavy_libraries():
    code = "import sys, coachwhip.uci.protocol.reader; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"rich", "textual", "numpy", "torch", "distributed", "argparse", "chess"} & set(loaded)
    assert not {"chardet", "xopen", "filelock"} & set(loaded)


def test_no_module_needs_cython_at_run_time():
    paths = [path for folder in ("engine", "perft", "uci") for path in (ROOT / folder).rglob("[a-z]*.py")]
    names = {".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths}
    names = [name for name in names if not name.startswith(("engine.core.", "engine.training.gpu"))]
    code = "import sys; sys.modules['cython'] = None; [__import__(f'coachwhip.{n}') for n in sys.argv[1:]]"
    done = subprocess.run([sys.executable, "-P", "-c", code, *names], capture_output=True, text=True)
    assert "uci.main" in names and (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/games.md"])
def test_the_python_examples_of_the_docs_run(page):
    import doctest

    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert result.attempted and not result.failed


def test_a_tuning_build_has_variables_but_keeps_its_array_sizes():
    plain, tunable = units.unit_source("chess"), units.unit_source("chess", tunable=True)
    assert "cdef int FUTILITY_MARGIN = " in tunable and "cdef int FUTILITY_MARGIN" not in plain
    assert "cdef int CORRECTION_SLOTS" not in tunable
    assert units.unit_source("puzzler", tunable=True) == units.unit_source("puzzler")


def test_the_tuner_steps_within_each_range():
    margin, divisor = described("FUTILITY_MARGIN"), described("NULL_MOVE_DEPTH_DIVISOR")
    after = tune.shifted({"FUTILITY_MARGIN": 100}, {margin: 1, divisor: -1}, 2)
    assert after == {"FUTILITY_MARGIN": 100 + 2 * margin.step, "NULL_MOVE_DEPTH_DIVISOR": divisor.least}
    for name, default, least, most, step in map(described, units.tunable_names()):
        assert least <= default < default + step <= most and (least > 0 or not name.endswith("_DIVISOR"))

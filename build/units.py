"""Finds the core's translation units and writes each as one Cython module.

Calls between Cython modules never inline, so a unit is a facade (a module that calls `load_unit`) and all
that it imports from the core with `from .name import`, pasted into one namespace.
"""

import ast
import hashlib
import re
from pathlib import Path

from declarations import translate

CORE = Path(__file__).resolve().parent.parent / "engine" / "core"
TUNABLES = CORE / "search" / "tunables.py"
DECLARATIONS_MARK = "\n# core: declarations\n"
CHECKER_ONLY = "hints"
DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "cdivision": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "auto_pickle": False,
    "legacy_implicit_noexcept": True,
    "show_performance_hints": False,
}


def unit_names() -> list[str]:
    return sorted(
        path.stem for path in CORE.glob("*.py") if "= load_unit(__name__)" in path.read_text(encoding="utf-8")
    )


def _imports(path: Path) -> list[Path]:
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"), path)):
        if isinstance(node, ast.ImportFrom) and node.level and node.module and node.module != CHECKER_ONLY:
            stem = path.parents[node.level - 1].joinpath(*node.module.split("."))
            spellings = stem.with_suffix(".py"), stem.with_suffix(".pyi"), stem / "__init__.py"
            found.append(next(filter(Path.exists, spellings)))
    return found


def modules(unit: str) -> list[Path]:
    """The unit's files, each after those that it imports."""
    ordered: list[Path] = []
    seen: set[Path] = set()

    def visit(path: Path) -> None:
        for imported in _imports(path):
            if imported not in seen:
                seen.add(imported)
                visit(imported)
                ordered.append(imported)

    visit(CORE / f"{unit}.py")
    return ordered


def headers(unit: str) -> list[Path]:
    return [path.with_suffix(".h") for path in modules(unit) if path.suffix == ".pyi"]


def digest(unit: str) -> str:
    """A fingerprint of the unit's source. The compiled module carries it, so that a stale one shows."""
    tools = [Path(__file__), Path(__file__).with_name("declarations.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in [*modules(unit), *headers(unit), *tools])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def tunable_names() -> list[str]:
    tunable, _ = TUNABLES.read_text(encoding="utf-8").split("# Not for tuning")
    return re.findall(r"^([A-Z_]+) =", tunable, re.MULTILINE)


def _retune(names: list[str]) -> str:
    settings = "".join(f"    global {name}; {name} = values.get({name!r}, {name})\n" for name in names)
    return f"def retune(dict values):\n{settings}    fill_reductions()\nTUNABLE_NAMES = {names}\n"


def unit_source(unit: str, *, tunable: bool = False) -> str:
    variables = tunable_names() if tunable and TUNABLES in modules(unit) else []
    declared, included = [], []
    for path in modules(unit):
        if DECLARATIONS_MARK in path.read_text(encoding="utf-8"):
            declared.append(translate(path, variables))
        elif path.name != "__init__.py":
            included.append(f'include "{path.relative_to(CORE).as_posix()}"\n')
    if variables:
        included.append(_retune(variables))
    return "".join(["cimport cython\n", *declared, *included, f'SOURCE_DIGEST = "{digest(unit)}"\n'])


def write_c(unit: str, folder: Path, *, checked: bool = False, tunable: bool = False) -> Path:
    """Translates the unit to C in `folder`, unless that was already done for this source."""
    from Cython import __version__
    from Cython.Compiler import Main

    folder.mkdir(parents=True, exist_ok=True)
    pyx, c_file = folder / f"{unit}.pyx", folder / f"{unit}.c"
    source = f"# Made for Cython {__version__}, checked={checked}\n{unit_source(unit, tunable=tunable)}"
    if c_file.exists() and pyx.exists() and pyx.read_text(encoding="utf-8") == source:
        return c_file
    c_file.unlink(missing_ok=True)
    pyx.write_text(source, encoding="utf-8")
    result = Main.compile(
        str(pyx),
        full_module_name=f"coachwhip.engine.core.{unit}",
        include_path=[str(CORE)],
        compiler_directives=DIRECTIVES | {"boundscheck": checked},
    )
    if result.num_errors:
        c_file.unlink(missing_ok=True)
        raise SystemExit(f"Cython could not translate the unit {unit}")
    return c_file

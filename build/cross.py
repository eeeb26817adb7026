"""Compiles the core for Windows with MinGW: `python build/cross.py WINDOWS_PYTHON TREE`.

TREE then holds the package `coachwhip` as an install on Windows would.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from extensions import BUILDS, OUTPUT, builds_of, compiler_flags
from units import CORE, unit_names, write_c

COMPILER = "x86_64-w64-mingw32-gcc-posix"
# GCC assumes a stack alignment that Windows does not give, so aligned vector moves would crash.
WINDOWS_FLAGS = ["-shared", "-static", "-s", "-DMS_WIN64", "-DNDEBUG", "-Wa,-muse-unaligned-vector-move"]


def main(python: Path, tree: Path) -> None:
    shutil.rmtree(tree, ignore_errors=True)
    for package in ("engine", "perft", "uci"):
        skipped = shutil.ignore_patterns("__pycache__", "*.so")
        shutil.copytree(CORE.parent.parent / package, tree / "coachwhip" / package, ignore=skipped)
    commands = []
    for unit in unit_names():
        source = write_c(unit, OUTPUT)
        for build in builds_of(unit, BUILDS):
            target = tree / "coachwhip" / "engine" / "core" / build / f"{unit}.pyd"
            files = [f"-I{CORE}", f"-I{python / 'include'}", source, python / "python311.dll", "-o", target]
            commands.append([COMPILER, *WINDOWS_FLAGS, *compiler_flags(build), *map(str, files)])
    with ThreadPoolExecutor() as executor:
        list(executor.map(subprocess.check_call, commands))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

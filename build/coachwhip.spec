# pyinstaller build/coachwhip.spec --workpath .cache/pyinstaller
#
# One folder, and no UPX: a one-file launcher starts slowly, and a GUI that kills it orphans the engine.

import shutil
import sys
import tomllib
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

# PyInstaller cannot see through an editable install, so it is given a plain copy of what is installed.
tree = Path(workpath).resolve() / "source"
shutil.rmtree(tree, ignore_errors=True)
for package in ("engine", "perft", "uci"):
    installed = Path(find_spec(f"coachwhip.{package}").origin).parent
    shutil.copytree(installed, tree / "coachwhip" / package, ignore=shutil.ignore_patterns("__pycache__"))


def is_cython_source(path):
    return "\nimport cython\n" in path.read_text(encoding="utf-8")


project = tomllib.loads((Path(SPECPATH).parent / "pyproject.toml").read_text(encoding="utf-8"))
data_patterns = project["tool"]["setuptools"]["package-data"]["*"]

# Commands and compiled units are imported by name.
modules, datas = [], []
for path in tree.rglob("*.*"):
    folder = path.parent.relative_to(tree)
    if path.name.endswith(tuple(EXTENSION_SUFFIXES)) or (path.suffix == ".py" and not is_cython_source(path)):
        modules.append(".".join([*folder.parts, path.name.split(".")[0]]).removesuffix(".__init__"))
    elif any(map(path.match, data_patterns)):
        datas.append((str(path), str(folder)))
modules += ["coachwhip.engine.core.rules.errors", "array"]  # what the compiled units import

# A Python player may import the standard library, so that comes along, less its large and rare parts.
LEFT_OUT = {"antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "sqlite3", "test", "this", "tkinter"}
LEFT_OUT |= {"distutils", "turtle", "turtledemo", "venv"}
modules += [name for name in sys.stdlib_module_names - LEFT_OUT if name[0] != "_" and find_spec(name)]
NOT_SHIPPED = ["Cython", "cython", "IPython", "dask", "distributed", "numpy", "pytest", "setuptools", "torch"]

analysis = Analysis(
    [str(Path(SPECPATH) / "frozen_main.py")],
    pathex=[str(tree)],
    datas=datas,
    hiddenimports=[*modules, *collect_submodules("textual.widgets"), *collect_submodules("rich")],
    excludes=[*LEFT_OUT - {"distutils"}, *NOT_SHIPPED],
)
# Each of these hooks would import its module at every start, though a UCI session needs none of them.
scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
executable = EXE(PYZ(analysis.pure), scripts, [("X utf8", None, "OPTION")], exclude_binaries=True, name="coachwhip", upx=False)
COLLECT(executable, analysis.binaries, analysis.datas, name="coachwhip", upx=False)

"""Maps the three source folders into the `coachwhip` namespace and compiles the core."""

import sys
from pathlib import Path

from setuptools import setup

sys.path.insert(0, str(Path(__file__).parent / "build"))
from extensions import BuildCore, extensions

FOLDERS = ("engine", "perft", "uci")

Path(".cache").mkdir(exist_ok=True)
setup(
    package_dir={f"coachwhip.{folder}": folder for folder in FOLDERS},
    packages=[
        ".".join(("coachwhip", *marker.parent.parts))
        for folder in FOLDERS
        for marker in sorted(Path(folder).rglob("__init__.py"))
    ],
    include_package_data=False,
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildCore},
    options={"build": {"build_base": ".cache/build"}},
)

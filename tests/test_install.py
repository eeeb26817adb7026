"""Building and starting on other machines, as far as this one can stand in for them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from unittest.mock import Mock

import extensions
import pytest
import units
from setuptools import Distribution

from coachwhip.engine.core import runnable_builds


def chosen_build(folder, *left_out, forced=""):
    """What the loader says in a copy of the core that lacks some files."""
    shutil.copytree(units.CORE, folder / "core")
    for pattern in left_out:
        for path in (folder / "core").glob(pattern):
            path.unlink()
    command = [sys.executable, "-c", "import core; print(core.BUILD)"]
    environment = os.environ | {"COACHWHIP_CORE": forced}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return (done.stdout + done.stderr).splitlines()[-1]


@pytest.mark.parametrize("build", runnable_builds())
def test_the_only_build_that_exists_is_chosen(build, tmp_path):
    others = [other for other in extensions.BUILDS if other != build]
    left_out = [f"{other}/chess.*" for other in others]
    assert chosen_build(tmp_path / "free", *left_out) == build
    assert f"only {build} can run" in chosen_build(tmp_path / "forced", *left_out, forced=others[0])


def test_avx512_takes_from_v3_the_units_that_it_lacks():
    assert extensions.builds_of("chess", ["avx512"]) == ["avx512"]
    assert extensions.builds_of("puzzler", ["avx512"]) == ["v3"]
    assert extensions.builds_of("puzzler", extensions.BUILDS) == ["portable", "v3"]


@pytest.mark.parametrize("unit", ["chess", "processor"])
def test_a_core_that_is_not_compiled_says_so(unit, tmp_path):
    assert "the core is not compiled" in chosen_build(tmp_path, f"*/{unit}.*")


def test_a_32_bit_python_is_refused_in_words(monkeypatch):
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    with pytest.raises(SystemExit, match="needs a 64-bit Python"):
        extensions.extensions()


def test_under_msvc_no_two_builds_share_an_import_library(tmp_path, monkeypatch):
    """setuptools names it after the module's file, in the folder that mirrors the source's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COACHWHIP_BUILDS", raising=False)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-amd64")
    monkeypatch.setattr(extensions, "write_c", lambda unit, folder, **_: folder / f"{unit}.c")
    command, libraries = extensions.BuildCore(Distribution()), []
    command.compiler = Mock(compiler_type="msvc", initialized=False)
    command.extensions = extensions.extensions()
    command.build_extension = lambda it: libraries.append(
        (Path(it.sources[0]).parent, it.name.split(".")[-1])
    )
    command.build_extensions()
    assert len(set(libraries)) == 2 * len(units.unit_names()) - 1 + len(extensions.WIDE_UNITS)
    command.compiler.initialize.assert_called_once()

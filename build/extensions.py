"""Compiles each unit of the core once for each build.

COACHWHIP_BUILDS=avx512 (or v3, or portable) compiles one build alone, for a shorter wait while developing.
COACHWHIP_SANITIZE=1 adds bounds checks, AddressSanitizer and UndefinedBehaviorSanitizer.
COACHWHIP_TUNE=1 makes the search's tunables variables, for tune.py.
"""

import os
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext
from units import CORE, unit_names, write_c

OUTPUT = Path(".cache/core")
PORTABLE_ONLY = "processor"  # the unit that decides between the builds
WIDE_UNITS = ("chess", "trainer")  # those that gain from AVX-512, whose build takes the others from v3
BUILDS = ["avx512", "v3", "portable"]

# Spelled out because -march=x86-64-v3 needs GCC 11 or clang 12.
V3_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mfma", "-mlzcnt", "-mpopcnt"]
AVX512_FLAGS = [f"-mavx512{part}" for part in ("f", "bw", "dq", "vl", "vnni", "vbmi2")]
GCC_FLAGS = {"avx512": [*V3_FLAGS, *AVX512_FLAGS], "v3": V3_FLAGS, "portable": []}
MSVC_FLAGS = {"avx512": ["/arch:AVX512"], "v3": ["/arch:AVX2"], "portable": []}
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def builds_of(unit: str, builds: list[str]) -> list[str]:
    """Those of the unit that it takes to run `builds`."""
    if unit == PORTABLE_ONLY:
        return ["portable"]
    return sorted({"v3" if build == "avx512" and unit not in WIDE_UNITS else build for build in builds})


def wanted_builds() -> list[str]:
    if not sysconfig.get_platform().endswith(("x86_64", "amd64")):
        return ["portable"]
    builds = os.environ.get("COACHWHIP_BUILDS", ",".join(BUILDS)).split(",")
    if not set(builds) <= set(BUILDS):
        raise SystemExit(f"COACHWHIP_BUILDS may name only {', '.join(BUILDS)}.")
    return builds


def compiler_flags(build: str, *, msvc: bool = False) -> list[str]:
    if msvc:
        return ["/O2", *MSVC_FLAGS[build]]
    flags = [
        "-O3",
        "-g0",
        "-fno-wrapv",
        "-fno-math-errno",
        "-fno-trapping-math",
        "-fno-stack-protector",
        "-w",
    ]
    return flags + GCC_FLAGS[build]


def extensions() -> list[Extension]:
    if sys.maxsize < 2**32:
        raise SystemExit("Coachwhip needs a 64-bit Python, and this one is 32-bit: install a 64-bit Python.")
    return [
        Extension(f"coachwhip.engine.core.{build}.{unit}", sources=[], include_dirs=[str(CORE)])
        for unit in unit_names()
        for build in builds_of(unit, wanted_builds())
    ]


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        if msvc and not self.compiler.initialized:
            self.compiler.initialize()  # or each thread would, which it does not allow
        for extension in self.extensions:
            build, unit = extension.name.split(".")[-2:]
            flags = compiler_flags(build, msvc=msvc)
            if checked := bool(os.environ.get("COACHWHIP_SANITIZE")):
                flags += ["-O0", "-g1", *SANITIZERS]
                extension.extra_link_args = SANITIZERS
            c_file = write_c(unit, OUTPUT, checked=checked, tunable=bool(os.environ.get("COACHWHIP_TUNE")))
            # A file for each build gives each its own object file, and makes changed flags count. It needs
            # its own folder too: MSVC puts an import library beside the object, and names it after the unit.
            wrapper = OUTPUT / build / f"{unit}.c"
            wrapper.parent.mkdir(parents=True, exist_ok=True)
            text = f'/* {os.environ.get("CC", "")} {" ".join(flags)} */\n#include "../{c_file.name}"\n'
            if not wrapper.exists() or wrapper.read_text() != text:
                wrapper.write_text(text)
            extension.sources, extension.depends = [str(wrapper)], [str(c_file)]
            extension.extra_compile_args = flags
        self.parallel = os.cpu_count()
        super().build_extensions()

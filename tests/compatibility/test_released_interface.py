"""Programs that were written against a release work with today's library.

Each releaseN folder has that release's headers and exported symbols, and a program that uses them.
None of these is ever edited.
"""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.no_sanitize

HERE = Path(__file__).parent
each_release = pytest.mark.parametrize(
    "release", sorted(HERE.glob("release*")), ids=lambda folder: folder.name
)


@each_release
def test_every_released_symbol_is_still_exported(lockstep, release):
    command = ["nm", "-D", "--defined-only", "-j", lockstep.build / "liblockstep.so.0"]
    exported = set(subprocess.check_output(command, text=True).split())
    assert set((release / "symbols.txt").read_text().split()) - exported == set()


@each_release
@pytest.mark.parametrize("headers", ["released", "current"])
def test_a_released_program_still_works(lockstep, release, headers):
    include = release if headers == "released" else lockstep.root / "include"
    program = lockstep.folder / "program"
    compile_it = ["cc", "-std=c11", "-Wall", "-Werror", f"-I{include}", release / "program.c"]
    link = [f"-L{lockstep.build}", f"-Wl,-rpath,{lockstep.build}", "-llockstep", "-o", program]
    subprocess.run([*compile_it, *link], check=True)
    subprocess.run([program, sys.executable], cwd=lockstep.folder, check=True)

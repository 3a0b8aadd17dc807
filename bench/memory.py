"""Prints the peak memory of `lockstep diff` on tables and JSON, as a multiple of their size.

bench/memory.py LOCKSTEP [MIB]   each file has about that size; 20 by default
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def repeated(size: int, head: str, unit: str, tail: str) -> Iterator[str]:
    yield head
    block = unit * (4096 // len(unit) + 1)
    for _ in range(size // len(block)):
        yield block
    yield tail


def numbered(count: int, head: str, unit: str, tail: str) -> Iterator[str]:
    yield head
    for number in range(count):
        yield unit.replace("#", str(number))
    yield tail


def wide(size: int, last: int) -> Iterator[str]:
    columns = size // 11
    yield from numbered(columns, "", "c#,", "last\n")
    yield from numbered(columns, "", "1,", f"{last}\n")


def shapes(size: int, last: int) -> dict[tuple[str, str], Iterator[str]]:
    """Texts in pieces, which differ in their last value. A child starts at this process's peak."""
    draw = random.Random(1)
    floats = [f"{draw.random():.6f}" for _ in range(1000)]
    return {
        ("csv", "small integers"): repeated(size, "", "1,0,3,4,5,0,0,1,2,9\n", f"{last}\n"),
        ("csv", "one column of digits"): repeated(size, "", "1\n", f"{last}\n"),
        ("csv", "floats"): repeated(size, "x\n", "\n".join(floats) + "\n", f"{last}\n"),
        ("csv", "short strings"): repeated(size, "x,y\n", 'ab,"c d"\n', f"{last}\n"),
        ("csv", "a header and one wide row"): wide(size, last),
        ("json", "small integers"): repeated(size, "[", "1,", f"{last}]"),
        ("json", "floats"): repeated(size, "[", ",".join(floats) + ",", f"{last}]"),
        ("json", "short strings"): repeated(size, "[", '"a",', f"{last}]"),
        ("json", "records"): repeated(size, "[", '{"a":1,"b":2},', f"{last}]"),
        ("json", "one wide object"): numbered(size // 12, "{", '"#":1,', f'"last":{last}}}'),
        ("json", "lists 200 deep"): repeated(size, "[", "[" * 200 + "]" * 200 + ",", f"{last}]"),
    }


def peak_of_diff(command: str, files: list[Path]) -> int:
    with subprocess.Popen([command, "diff", *files], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 1:
        sys.exit(f"bench/memory.py: the files differ, but lockstep exited with {child.returncode}")
    return int(usage.ru_maxrss) * 1024


def main(command: str, mebibytes: str = "20") -> None:
    sides = [shapes(int(mebibytes) << 20, last) for last in (1, 2)]
    print("| format | shape | times their size |\n|---|---|---|")
    for extension, shape in sides[0]:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{stem}.{extension}") for stem in "ab"]
            for file, side in zip(files, sides, strict=True):
                with file.open("w") as out:
                    out.writelines(side[extension, shape])
            ratio = peak_of_diff(command, files) / sum(file.stat().st_size for file in files)
        print(f"| {extension.upper()} | {shape} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Times lockstep against its peers and prints a Markdown table. Start it with bench/run."""

import argparse
import os
import platform
import re
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import checks
import exhaustive
import files
import fuzzer
import gradients
import package
import tensors
import trees
from command import run
from measure import HEADER, Setting, WrongVerdict

ROWS = {
    "one-thread": tensors.one_thread,
    "all-cores": tensors.all_cores,
    "failing": tensors.failing,
    "dtypes": tensors.dtypes,
    "tree": trees.tree,
    "growth": trees.growth,
    "diff": files.diff,
    "search": checks.search,
    "emulated": checks.emulated,
    "libfuzzer": fuzzer.rate,
    "first-failure": fuzzer.first_failure,
    "exhaustive": exhaustive.every_float,
    "start": checks.start,
    "gradient": gradients.softmax,
    "python-tree": package.tree,
    "python-search": package.search,
}
PEERS = {"NumPy": "numpy", "PyTorch": "torch", "JAX": "jax", "Hypothesis": "hypothesis"}
VECTOR_FLAGS = {"avx512dq": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}  # The widest first.


def describe_machine() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)
    vectors = next((name for flag, name in VECTOR_FLAGS.items() if flag in cpu.split()), "scalar")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    peers = ", ".join(f"{name} {version(peer)}" for name, peer in PEERS.items())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GiB, {vectors} kernel; {run(['cc', '--version']).splitlines()[0]}.\n"
        f"{peers}, Python {platform.python_version()}."
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"there is no row named {name}; choose among {', '.join(ROWS)}")

    print(f"{describe_machine()}\n\n{HEADER}", flush=True)
    status = 0
    # Not in /tmp, which may be held in memory.
    with tempfile.TemporaryDirectory(dir=arguments.build) as scratch:
        setting = Setting(arguments.build.resolve(), Path(scratch).resolve())
        for name in arguments.rows or ROWS:
            try:
                for line in ROWS[name](setting):
                    print(line.markdown(), flush=True)
            except WrongVerdict as error:
                print(f"bench/run: {name}: {error}", file=sys.stderr)
                status = 2
    return status


if __name__ == "__main__":
    sys.exit(main())

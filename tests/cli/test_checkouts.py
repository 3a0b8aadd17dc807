"""A Python file imports the code of its own checkout, whichever other copy is installed."""

import os
import sys

import pytest

ABSOLUTE = "from pkg.util import K\ndef f(x): return K * x\n"
RELATIVE = "from .util import K\ndef f(x): return K * x\n"
LAZY = "def f(x):\n    import pkg.util\n    return pkg.util.K * x\n"


def compare(lockstep, file, installed, status, **variables):
    sides = ["--ref", f"py:old/{file}:f", "--cand", f"py:new/{file}:f", "--python", sys.executable]
    options = ["--signature", "double f(double x)", "--cases", 10, "--shrink-time", 0]
    environment = {**os.environ, "PYTHONPATH": str(lockstep.folder / installed), **variables}
    return lockstep.check(*sides, *options, status=status, env=environment)


def write_checkouts(lockstep, package, file, code, new_factor=3):
    for checkout, factor in ("old", 2), ("new", new_factor):
        lockstep.write(f"{checkout}/{package}/util.py", f"K = {factor}\n")
        lockstep.write(f"{checkout}/{file}", code)


@pytest.mark.parametrize(
    ("package", "init", "file", "code"),
    [
        ("pkg", "from .m import f\n", "pkg/m.py", RELATIVE),
        ("pkg", "", "pkg/__init__.py", ABSOLUTE),
        ("pkg", None, "pkg/m.py", LAZY),
        ("src/pkg", "", "tests/m.py", ABSOLUTE),
    ],
    ids=["relative", "init", "namespace", "beside"],
)
def test_each_side_gets_its_own_helper(lockstep, package, init, file, code):
    for checkout in ("old", "new") * (init is not None):
        lockstep.write(f"{checkout}/{package}/__init__.py", init)
    write_checkouts(lockstep, package, file, code)
    check = compare(lockstep, file, f"old/{package}/..", status=1)
    assert check["mismatches"][0]["kind"] == "value"


def test_equal_checkouts_pass(lockstep):
    write_checkouts(lockstep, "pkg", "pkg/m.py", ABSOLUTE, new_factor="1 + 1")
    compare(lockstep, "pkg/m.py", "old", status=0)


def test_a_copy_that_was_loaded_first_is_named(lockstep):
    write_checkouts(lockstep, "pkg", "pkg/m.py", ABSOLUTE)
    lockstep.write("old/sitecustomize.py", "import pkg.util\n")
    assert "old/pkg before" in compare(lockstep, "pkg/m.py", "old", status=2)["summary"]

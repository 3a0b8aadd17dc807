"""Two Python sides on the command line, --fix, and models against C."""

import sys

import numpy as np
import pytest

PYTHON = "--python", sys.executable, "--cases", 60
MODEL = """
def f(x, w): return {"y": x @ w, "rows": len(x)}
def g(a, b): return {"y": (a * b).sum(1), "rows": a.shape[0]}
def wide(x, w): return {**f(x, w), "y": (x @ w).astype("f8")}
def pruned(x, w): return f(x, w * (w != 0.75))
"""
LINEAR = """
#include <lockstep/probe.h>
#include <stddef.h>
void net(float *y, const float *x, const float *fc_weight, size_t b, size_t m, size_t k) {
    LS_PROBE_BEGIN("fc");
    LS_PROBE_INPUT(x, f32, b * k);
    for (size_t i = 0; i < b * m; i++) {
        y[i] = 0;
        for (size_t j = 0; j < k; j++) y[i] += fc_weight[i % m * k + j] * x[i / m * k + j];
    }
    LS_PROBE_OUTPUT(y, f32, b * m);
    LS_PROBE_END("fc");
    LS_PROBE_BEGIN("act");
    LS_PROBE_INPUT(y, f32, b * m);
    for (size_t i = 0; i < b * m; i++) y[i] = y[i] < FLOOR ? FLOOR : y[i];
    LS_PROBE_OUTPUT(y, f32, b * m);
    LS_PROBE_END("act");
}
"""
NET = """
import collections, numpy as np, torch
net = torch.nn.Sequential(
    collections.OrderedDict(fc=torch.nn.Linear(3, 2, bias=False), act=torch.nn.ReLU()))
net.load_state_dict({k: torch.from_numpy(v) for k, v in np.load("w.npz").items()})
"""
LOOKUP = """
typedef struct model { const int *table; int n; } model;
int ref(const model *m, int i) { return m->table[i]; }
int sound(const model *m, int i) { return m->n == 3 ? 10 * (i + 1) : -1; }
int faulty(const model *m, int i) { return m->table[i] % 25; }
"""


def python_sides(lockstep, candidate):
    lockstep.write("pkg/model.py", MODEL)
    return "--ref", "py:pkg.model:f", "--cand", f"py:pkg/model.py:{candidate}", *PYTHON


def test_two_python_sides_need_no_prototype(lockstep):
    inputs = "--arg", "f32 x[m][k]=-3..3", "--arg", "f32 w[k]=-3..3"
    lockstep.check(*python_sides(lockstep, "g"), *inputs, status=0)
    wide = lockstep.check(*python_sides(lockstep, "wide"), *inputs, status=1)
    assert wide["mismatches"][0]["at"] == 'result["y"]'
    assert "--arg 'f32 x[m][k]'" in lockstep.text("check", *python_sides(lockstep, "g"), status=2)


def test_fixed_values_declare_parameters_and_outlast_shrinking(lockstep):
    np.savez(lockstep.folder / "w.npz", w=np.float32([2, 0.75, -3]))
    inputs = "--arg", "f32 x[m][k]=-3..3", "--arg", "f32 w[k]", "--fix", "w.npz"
    assert lockstep.check(*python_sides(lockstep, "g"), *inputs, status=0)["largest"]["k"] == 3
    undeclared = "--arg", "f32 x[m][3]=-3..3", "--fix", "w.npz"
    text = lockstep.text("check", *python_sides(lockstep, "pruned"), *undeclared, status=1)
    assert "x = [[0, 1, 0]]" in text
    assert "w = [2, 0.75, -3]" in text


@pytest.mark.default_effort
def test_a_field_of_a_c_struct_is_fixed(lockstep):
    lockstep.write("k.c", LOOKUP)
    lockstep.write("w.json", '{"m.table": [10, 20, 30], "epoch": 7}')
    words = "k.c", "--ref", "ref", "--arg", "m.table[m.n]", "--arg", "i=0..m.n-1", "--fix", "w.json"
    (warning,) = lockstep.check(*words, "--cand", "sound", status=0)["warnings"]
    assert "epoch" in warning["message"]
    assert "[10, 20, 30]" in lockstep.text("check", *words, "--cand", "faulty", status=1)


@pytest.mark.parametrize(("factor", "status"), [(3, 0), (2, 1)])
def test_fixed_values_are_no_part_of_an_exhaustive_search(lockstep, factor, status):
    lockstep.write("w.json", '{"w": [1, 3]}')
    lockstep.write("a.c", "int f(short x, const int *w) { return x * w[1]; }")
    lockstep.write(
        "b.c", f"int f(short x, const int *w) {{ return x * (x == 12345 ? {factor} : 3); }}"
    )
    words = "--ref", "a.c:f", "--cand", "b.c:f", "--arg", "w[2]", "--fix", "w.json", "--exhaustive"
    assert lockstep.check(*words, status=status).get("exhaustive", False) == (status == 0)


@pytest.mark.parametrize(
    ("content", "more", "message"),
    [
        ('{"weights": [1]}', [], "names no input"),
        ("[1, 2]", [], "save the values by name"),
        ('{"w": [1, 2, 3]}', ["--arg", "k=4..8"], "makes k 3"),
        ('{"w": [1, 2, 3], "k": 2}', [], "does not fit 'w[k]'"),
        ('{"w": [1.5]}', [], "--fix: w:"),
    ],
)
def test_values_that_do_not_fit_are_refused(lockstep, content, more, message):
    lockstep.write("k.c", "int f(const int *w, int k) { return k ? *w : 0; }")
    lockstep.write("w.json", content)
    words = "k.c", "--fn", "f", "--arg", "w[k]", "--fix", "w.json", *more
    assert message in lockstep.text("check", *words, status=2)


@pytest.mark.no_sanitize
def test_a_module_is_traced_against_the_probes_of_c(lockstep):
    np.savez(lockstep.folder / "w.npz", **{"fc.weight": np.float32([[1, -2, 3], [0.5, 4, -1]])})
    lockstep.write("k.c", LINEAR)
    lockstep.write("net.py", NET)
    words = ["k.c", "--ref", "py:net.py:net", "--cand", "net", "--fix", "w.npz", "--trace", *PYTHON]
    words += ["--arg", "out y[b][m]", "--arg", "x[b][k]=-2..2", "--arg", "fc_weight[m][k]"]
    lockstep.check(*words, "-DFLOOR=0", status=0)
    assert lockstep.check(*words, "-DFLOOR=-1", status=1)["trace"]["culprit"] == "act#1"


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are not yet deferred")
def test_annotations_may_name_what_was_never_imported(lockstep):
    lockstep.write("m.py", "def f(x: Missing) -> a.b: return -x\ndef g(x: NDArray): return 0 - x")
    sides = "--ref", "py:m.py:f", "--cand", "py:m.py:g", *PYTHON
    lockstep.check(*sides, "--arg", "i32 x[n]", status=0)

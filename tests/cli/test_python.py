"""Python functions as references and candidates."""

import sys

import pytest

PYTHON = ("--python", sys.executable)

KERNELS = """
#include <complex.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
void softmax(float *y, const float *x, size_t n) {
    float top = -INFINITY, total = 0;
    for (size_t i = 0; i < n; i++) top = x[i] > top ? x[i] : top;
    for (size_t i = 0; i < n; i++) total += y[i] = expf(x[i] - top);
    for (size_t i = 0; i < n; i++) y[i] /= total;
}
void softmax_backward(float *dx, const float *dy, const float *y, size_t n) {
    float shared = 0;
    for (size_t i = 0; i < n; i++) shared += dy[i] * y[i];
    for (size_t i = 0; i < n; i++) dx[i] = y[i] * (dy[i] - shared);
}
float dot(const float *a, const float *b, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += a[i] * b[i];
    return total;
}
int halves(int16_t *high, int16_t *low, const int16_t *x, size_t n) {
    for (size_t i = 0; i < n; i++) high[i] = x[i] >> 8, low[i] = x[i] & 255;
    return n;
}
void flip(size_t m, size_t n, float y[n][m], const float x[m][n]) {
    for (size_t i = 0; i < m * n; i++) y[i % n][i / n] = x[i / n][i % n];
}
typedef struct item { float weight; unsigned rank : 3; } item;
void invert(size_t n, item items[n]) {
    for (size_t i = 0; i < n; i++) items[i].rank = 7 - items[i].rank;
}
uint8_t twice(uint8_t v) { return 2 * v; }
typedef struct span { int8_t count; double ends[2]; } span;
span turn(span *s, const char *word, float complex z, _Float16 h) {
    s->count = *word != 0;
    return (span){h > 0, {s->ends[1], cimagf(z)}};
}
"""


def arguments(lockstep, function, model, *more):
    lockstep.write("k.c", KERNELS)
    lockstep.write("models/model.py", f"import numpy as np\n{model}\n")
    reference = ("--ref", "py:models/model.py:f")
    return ("k.c", "--cand", function, *reference, "--cases", 100, *PYTHON, *more)


def check(lockstep, function, model, *more, status):
    return lockstep.check(*arguments(lockstep, function, model, *more), status=status)


def text(lockstep, function, model, *more, status):
    return lockstep.text("check", *arguments(lockstep, function, model, *more), status=status)


SOFTMAX = "def f(x):\n e = np.exp(x - x.max())\n return e / e.sum()"
TURN = """
def f(s, word, z, h):
    assert (type(word), type(z), type(h)) == (str, np.complex64, np.float16)
    s.count = len(word) > 0
    return {"count": h > 0, "ends": [s.ends[1], z.imag]}
"""
FOREIGN_ADAPTER = """
import os
def word(n): return n.to_bytes(8, "little")
def number(n): return b"i" + word(n)
def key(text): return b"s" + word(len(text)) + text.encode()
def record(**items): return b"D" + word(len(items)) + b"".join(key(k) + items[k] for k in items)
channel = open(3, "rb")
while message := channel.read(int.from_bytes(channel.read(8), "little")):
    args = message.partition(key("args"))[2].partition(key("kwargs"))[0]
    answer = record(args=args, kwargs=record(), result=number(42))
    reply = answer if args else record(protocol=number(1))
    os.write(3, word(len(reply)) + reply)
"""
SAME_GRADIENTS = "agree with the reference's"
BACKWARD = ("--backward", "softmax_backward", "--arg", "n=1..20", "--arg", "out y[n]")
SOUND = {
    "f32": ("dot", "def f(b, a): return a @ b"),
    "f64, rounded to float": ("dot", "def f(a, b, /, wide=float): return a.astype(wide) @ b"),
    "in order": ("halves", "def f(x): return len(x), x >> 8, list(x & 255)"),
    "by key": ("halves", "def f(x, n): return dict(low=x & 255, result=n, high=x >> 8)"),
    "kwargs, in place": (
        "halves",
        "def f(**c):\n c['high'][:], c['low'][:] = divmod(c['x'], 256)\n return c['n']",
    ),
    "dimensions": ("flip", "def f(x): return x.T"),
    "flat": ("flip", "def f(x): return x.T.ravel()"),
    "array of structs": ("invert", "def f(items):\n for item in items: item.rank ^= 7"),
    "structs and scalars": ("turn", TURN),
}


@pytest.mark.parametrize("way", SOUND)
def test_sound_references_pass(lockstep, way):
    assert check(lockstep, *SOUND[way], status=0)["cases"] == 100


def test_a_small_difference_is_caught_and_shrunk(lockstep):
    found = check(lockstep, "softmax", SOFTMAX + " * 1.0001", "--arg", "n=1..99", status=1)
    assert found["input"]["n"] == 1
    assert found["mismatches"][0]["at"] == "y"


def test_prints_and_neighbouring_modules_disturb_nothing_and_leave_nothing(lockstep):
    lockstep.write("models/near.py", "print('imported')\ndef product(a, b): return a @ b\n")
    model = (
        "import ctypes, near, sys\n"
        "def f(a, b):\n"
        " print('noise' * 999, sys.stdin.read(), np.float32(1) / np.float32(0))\n"
        " ctypes.CDLL(None).write(1, b'noise', 5)\n"
        " return near.product(a, b)"
    )
    assert check(lockstep, "dot", model, status=0)["verdict"] == "pass"
    assert not list(lockstep.folder.rglob("__pycache__"))


UNUSABLE = {
    "no function": ("def g(): pass\ndef h(): pass", "no function f; those that exist are g, h"),
    "import error": ("import absent_module", "No module named 'absent_module'"),
    "syntax error": ("def f(:", "SyntaxError"),
    "unbound parameter": ("def f(xs): pass", "the names that would are: high, low, x, n"),
    "too few values": ("def f(x): return len(x), x", "returned 2 values, but C needs 3 (result, "),
    "unknown key": ("def f(x): return {'hi': x}", "the key 'hi', which binds to nothing"),
    "missing key": ("def f(x): return {'result': 0, 'low': x}", "lacks high"),
    "element count": ("def f(x): return 0, x, [1, 2]", "2 elements of shape [2] for low"),
    "no numbers": ("def f(x): return 'none', x, x", "type str for result"),
}


@pytest.mark.parametrize("way", UNUSABLE)
def test_a_function_that_does_not_fit_is_an_error_with_its_cause(lockstep, way):
    model, cause = UNUSABLE[way]
    assert cause in text(lockstep, "halves", model, status=2)


def test_a_transposed_result_is_refused(lockstep):
    shape = ("--arg", "m=2", "--arg", "n=3")
    assert "shape [2, 3] for y" in text(lockstep, "flip", "def f(x): return x", *shape, status=2)


def test_a_missing_interpreter_numpy_or_file_is_named(lockstep):
    for options, cause in [
        (("--python", "no-such-python"), "cannot run no-such-python"),
        (("--python", f"{sys.executable} -S -E"), "cannot import NumPy"),
        (("--ref", "py:absent.py:f"), "there is no file"),
    ]:
        assert cause in text(lockstep, "dot", "", *options, status=2)


def test_another_program_can_speak_the_protocol(lockstep):
    adapter = lockstep.write("adapter.py", FOREIGN_ADAPTER)
    command = ("--python", f"{sys.executable} {adapter}")
    assert check(lockstep, "twice", "", *command, "--arg", "v=21", status=0)["verdict"] == "pass"
    assert check(lockstep, "twice", "", *command, "--arg", "v=20", status=1)["input"] == {"v": 20}
    lockstep.write(
        "adapter.py", FOREIGN_ADAPTER.replace("protocol=number(1)", "protocol=number(2)")
    )
    assert "does not speak protocol 1" in text(lockstep, "twice", "", *command, status=2)


def test_an_output_that_python_never_writes_does_not_pass(lockstep):
    out = ("--arg", "out y[n]")
    assert "C needs 1 (y)" in text(lockstep, "softmax", "def f(x): pass", *out, status=2)
    found = check(lockstep, "softmax", "def f(x, y): y = x", *out, status=1)
    assert found["mismatches"][0]["at"] == "y"


def test_an_integer_that_does_not_fit_is_not_wrapped(lockstep):
    found = check(lockstep, "twice", "def f(v): return 2 * v", status=1)
    assert found["input"] == {"v": 128}
    assert "result is 256, but its C type holds 0..255" in found["mismatches"][0]["message"]


def test_an_exception_is_an_error_with_the_arg_that_would_avoid_it(lockstep):
    report = text(lockstep, "softmax", SOFTMAX, status=1)
    assert "raised ValueError: zero-size array" in report
    assert "--arg 'n=1..1000'" in report
    check(lockstep, "softmax", SOFTMAX, "--arg", "n=1..1000", status=0)


def test_python_can_be_the_candidate(lockstep):
    sides = ("--ref", "dot", "--cand", "py:model.py:f", "--cases", 50, *PYTHON)
    lockstep.write("k.c", KERNELS)
    lockstep.write("model.py", "def f(a, b): return a[:4] @ b[:4]")
    assert lockstep.check("k.c", *sides, status=1)["input"]["n"] == 5


def test_a_python_backward_function_is_the_reference_backward(lockstep):
    options = (*BACKWARD, "--ref-backward", "g")
    model = SOFTMAX + "\ndef g(y, dy): return y * (dy - dy @ y)"
    assert SAME_GRADIENTS in text(lockstep, "softmax", model, *options, status=0)
    wrong = text(lockstep, "softmax", model + " * 2", *options, status=1)
    assert "the reference's backward pass is wrong" in wrong


def test_torch_is_imported_only_if_it_is_used(lockstep):
    model = "import sys\ndef f(v): return 2 * v % 256 + ('torch' in sys.modules)"
    assert check(lockstep, "twice", model, status=0)["verdict"] == "pass"


@pytest.mark.no_sanitize
def test_a_recording_keeps_the_gradients_of_autograd(lockstep):
    model = "import torch\ndef f(x): return x.softmax(0)"
    options = (*BACKWARD, "--cases", 20)
    text(lockstep, "softmax", model, *options, "--record", "gold", status=0)
    again = ("k.c", "--cand", "softmax", "--ref", "golden:gold", *options)
    assert SAME_GRADIENTS in lockstep.text("check", *again, status=0)
    lockstep.write("k.c", KERNELS.replace("(dy[i] - shared)", "dy[i]"))
    assert lockstep.check(*again, status=1)["mismatches"][0]["kind"] == "gradient"


@pytest.mark.no_sanitize
def test_autograd_follows_changes_in_place_and_passes_over_plain_numbers(lockstep):
    lockstep.write(
        "k.c",
        "void leak(int n, float y[n], const float x[n], float slope) {\n"
        "    for (int i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : slope * x[i];\n}\n"
        "void back(int n, float dx[n], const float dy[n], const float x[n], float slope) {\n"
        "    for (int i = 0; i < n; i++) dx[i] = x[i] > 0 ? dy[i] : slope * dy[i];\n}\n",
    )
    lockstep.write(
        "model.py",
        "from torch.nn.functional import leaky_relu\n"
        "def f(y, x, slope): y[:] = leaky_relu(x, slope)\n",
    )
    sides = ("--ref", "py:model.py:f", "--cand", "leak", "--backward", "back", *PYTHON)
    domains = ("--arg", "out y", "--arg", "x=-9..9", "--arg", "slope=0..1", "--cases", 30)
    assert SAME_GRADIENTS in lockstep.text("check", "k.c", *sides, *domains, status=0)


@pytest.mark.no_sanitize
def test_the_layer_norm_example_passes(lockstep):
    example = lockstep.root / "examples/layer_norm"
    report = lockstep.text("check", example, *PYTHON, "--cases", 200, status=0)
    assert SAME_GRADIENTS in report


def test_the_seeded_fault_of_the_layer_norm_example_is_caught_and_shrunk(lockstep):
    example = lockstep.root / "examples/layer_norm"
    found = lockstep.check(example, *PYTHON, "-DSEEDED_FAULT", status=1)
    assert (found["input"]["rows"], found["input"]["cols"]) == (2, 1)
    assert [(m["kind"], m["at"]) for m in found["mismatches"]] == [("gradient", "grad_bias")]

"""`import lockstep`, with NumPy alone."""

import ctypes
import dataclasses
import os
import random
import time
import warnings
from argparse import Namespace
from collections import namedtuple

import lockstep as ls
import numpy as np
import pytest
from lockstep.worker.jits import Jits

pytestmark = [pytest.mark.no_sanitize, pytest.mark.filterwarnings("error::lockstep.CheckWarning")]
X = np.arange(6.0)
Span = namedtuple("Span", "low high")
Other = namedtuple("Other", "low high")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mismatch(function, *args, **options):
    with pytest.raises(ls.Mismatch) as caught:
        function(*args, **options)
    assert str(caught.value).startswith("FAIL")
    return caught.value.report


def first(report):
    return report["mismatches"][0]["kind"], report["mismatches"][0]["at"]


@dataclasses.dataclass
class Summary:
    span: Span
    parts: dict


class Capsule:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def test_nested_values_are_compared_in_every_place():
    def value(last):
        parts = {0.5: [None, "a", b"b", {1, 2.5}], "y": Capsule(np.array([[1, 2], [3, last]]).T)}
        return Summary(Span(X[::-2], 2**70), parts)

    assert ls.assert_close(value(4), value(4))["verdict"] == "pass"
    assert first(mismatch(ls.assert_close, value(4), value(5)))[1] == 'value["parts"]["y"]'


def test_tolerances_apply_to_tensors_and_floats():
    ls.assert_close([X, 0.3], [X * (1 + 1e-9), 0.1 + 0.2])
    mismatch(ls.assert_close, X, X * 1.001)
    ls.assert_close(X, X * 1.001, rtol=1e-2)
    mismatch(ls.assert_close, 0.3, 0.1 + 0.2, exact=True)


@pytest.mark.parametrize(
    "changed",
    [lambda x: x.astype("f8"), lambda x: x[None], lambda x: x.tolist()],
    ids=["dtype", "shape", "list"],
)
def test_python_sides_are_strict_and_a_prototype_warns(changed):
    mismatch(ls.check, lambda x: x, changed, "f32 x[n]", cases=20)
    prototype = "void f(float *y, const float *x, size_t n)"
    with pytest.warns(ls.CheckWarning, match="converting to the prototype hid"):
        ls.check(lambda x: x, changed, "out y[n]", signature=prototype, exact=True, cases=20)


def test_containers_of_other_kinds_differ():
    for other in [1, 2], Other(1, 2), (1, 2):
        mismatch(ls.assert_close, Span(1, 2), other)


def test_a_search_shrinks_and_passes_a_reordered_sum():
    inputs = "f32 x[m][k]=-3..3", "f32 w[k]=-3..3"
    report = ls.check(lambda x, w: x @ w, lambda a, b: (a * b)[:, ::-1].sum(1), *inputs, cases=200)
    assert report["cases"] == 200
    with pytest.raises(ls.Mismatch, match="n = 41, "):
        ls.check(lambda x: x.sum(), lambda x: x[:40].sum(), "i32 x[n]=0..9")


def test_aliases_are_kept_and_the_callers_objects_are_not_changed():
    def running(a, b):
        for i in range(len(a)):
            a[i] += b[i]

    x = X.copy()
    ls.assert_match(running, lambda a, b: running(a, b.copy()), args=(x[:3], x[3:]))
    report = mismatch(ls.assert_match, running, lambda a, b: running(a, b.copy()), (x[1:], x[:-1]))
    assert first(report) == ("side-effect", "args[0]")
    shared = []
    mismatch(ls.assert_match, lambda a, b: a is b, lambda a, b: False, args=(shared, shared))
    assert (x == X).all()


def test_a_read_only_argument_stays_so():
    frozen = np.broadcast_to(X, (2, 6))
    ls.assert_match(lambda x: x + 1, lambda x: 1 + x, args=(frozen,))
    report = mismatch(ls.assert_match, lambda x: x + 0, lambda x: np.add(x, 0, out=x), (frozen,))
    assert first(report)[0] == "error"


def test_the_order_of_attributes_does_not_count():
    ls.assert_close(Namespace(a=1, b=2), Namespace(b=2, a=1))
    mismatch(ls.assert_close, Namespace(a=1, b=2), Namespace(b=1, a=2))


def test_a_generator_is_run_and_each_item_is_compared_as_it_was_yielded():
    def sums(x, start=0):
        total = np.zeros(1)
        for index, each in enumerate(x):
            total[0] = x[: index + 1].sum() if index >= start else each + 1
            yield total

    ls.assert_match(lambda x: (each for each in x.cumsum()[:, None]), sums, args=(X,))
    assert first(mismatch(ls.assert_match, sums, lambda x: sums(x, 1), (X,)))[0] == "value"


def test_a_call_with_no_visible_effect_is_no_quiet_pass():
    with pytest.warns(ls.CheckWarning, match="changed nothing"):
        ls.assert_match([].append, [].extend, args=("ab",))
    mismatch(ls.assert_match, list.append, list.extend, args=([], "ab"))


def test_the_lambdas_of_each_test_have_saved_failures_of_their_own():
    mismatch(ls.check, lambda x: x, lambda x: -x, "i8 x[n]", cases=20)

    def other():
        return ls.check(lambda s: s, lambda s: s[:], "string s[n]", cases=20)

    assert "not run" not in str(other())


def test_keys_of_arguments_may_be_objects():
    table, seen = {Span(1, 2): X, frozenset([3]): X + 1}, {Span(1, 2)}
    sides = lambda t, s: s.add(Span(t[Span(1, 2)][1], 0)), lambda t, s: s.add(Span(1.0, 0))
    ls.assert_match(*sides, args=(table, seen))
    mismatch(ls.assert_match, *sides, args=({Span(1, 2): X * 2}, seen))
    ls.assert_close({np.int32(1): 2}, {1: 2})


def test_values_can_be_fixed_without_a_file():
    sides = lambda x, w: x * w, lambda x, w: x * 2
    ls.check(*sides, "i64 x[2]=0..9", fix={"w": [2, 2]}, cases=20)
    mismatch(ls.check, *sides, "i64 x[2]=0..9", fix={"w": [2, 3]}, cases=20)


SEEN = []


def test_named_globals_are_compared_and_restored():
    sides = lambda x: SEEN.append(x.sum()), lambda x: SEEN.append(x.max())
    assert first(mismatch(ls.assert_match, *sides, args=(X,), globals=["SEEN"]))[0] == "global"
    ls.assert_match(*sides, args=(X[:2],), globals=["SEEN"])
    assert SEEN == []
    with pytest.raises(ls.Inconclusive, match="SEN"):
        ls.assert_match(*sides, args=(X,), globals=["SEN"])


def refuse(text):
    raise ZeroDivisionError(text)


def test_only_the_users_own_messages_are_compared():
    ls.check(lambda a: int(8 // a), lambda a: int(8.0 // a), "i32 a=0..8", cases=50)
    assert first(mismatch(ls.assert_match, lambda: refuse("a"), lambda: refuse("b")))[0] == "error"
    mismatch(ls.assert_match, lambda x: x[9], lambda x: {}[0], args=(X,))


def test_code_that_only_raises_is_no_quiet_pass():
    sides = lambda x: x.missing, lambda x: x.missing + 1
    with pytest.warns(ls.CheckWarning, match="AttributeError"):
        ls.assert_match(*sides, args=(X,))
    with pytest.raises(ls.Inconclusive, match="AttributeError"):
        ls.assert_match(*sides, args=(X,), strict=True)
    with pytest.raises(ls.Inconclusive, match="every case"):
        ls.check(*sides, "f32 x[n]", cases=20)
    with pytest.raises(ls.Inconclusive, match="do not fit"):
        ls.assert_match(*sides, args=(X, X))


def test_generators_start_alike_and_are_restored():
    random.seed(5)
    state = random.getstate()
    draw = lambda: (random.random(), np.random.rand(3))
    ls.assert_match(draw, lambda: draw())
    mismatch(ls.assert_match, draw, lambda: draw() and draw())
    assert random.getstate() == state


def test_a_sides_warning_reaches_the_report():
    with pytest.warns(ls.CheckWarning, match="fell back"):
        report = ls.assert_match(lambda x: x, lambda x: warnings.warn("fell back") or x, (X,))
    assert report["warnings"][0]["kind"] == "side-warned"


def test_isolation_makes_a_crash_a_finding():
    ls.check(lambda x: -x, lambda x: 0 - x, "i8 x[n]", isolate=True, cases=20)
    crash = lambda x: ctypes.string_at(0) if len(x) > 3 else -x
    report = mismatch(ls.check, lambda x: -x, crash, "i8 x[n]", isolate=True, cases=50)
    assert first(report)[0] == "crash"


@pytest.mark.parametrize("isolate", [False, True])
def test_a_slow_call_is_a_timeout_only_if_it_is_slow_again(isolate):
    compiled = set()

    def jit(x, remembers):
        if (os.getpid(), remembers) not in compiled:
            time.sleep(0.3)
        if remembers:
            compiled.add((os.getpid(), remembers))
        return x

    options = {"timeout": 0.1, "isolate": isolate}
    ls.assert_match(lambda x, _: x, jit, args=(X, True), **options)
    report = mismatch(ls.assert_match, lambda x, _: x, jit, args=(X, False), **options)
    assert first(report)[0] == "timeout"


def test_a_jit_that_compiles_for_each_shape_is_given_fewer(monkeypatch):
    shapes = set()
    sides = lambda x: x + x, lambda x: shapes.add(x.shape) or 2 * x
    ls.check(*sides, "i8 x[m][k]", cases=400)
    usual = len(shapes)
    shapes.clear()
    monkeypatch.setattr(Jits, "compiles", lambda _: len(shapes))
    ls.check(*sides, "i8 x[m][k]", cases=400)
    assert 64 < len(shapes) < usual / 2
    assert max(m * k for m, k in shapes) > 1000


def test_an_interrupt_leaves_the_check():
    def interrupted(x):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ls.check(lambda x: x, interrupted, "f32 x[n]")


def test_a_wrong_keyword_is_refused():
    with pytest.raises(TypeError, match="--rtol"):
        ls.assert_close(X, X, rtoll=1)
    with pytest.raises(TypeError, match="--cases has no effect"):
        ls.assert_match(abs, np.abs, args=(X,), cases=5)


def test_pytest_shows_the_report_at_the_tests_own_line():
    with pytest.raises(ls.Mismatch) as caught:
        ls.assert_match(lambda: 1, lambda: 2)
    assert [entry.path for entry in caught.traceback if not is_hidden(entry)] == [
        caught.traceback[0].path
    ]


def is_hidden(entry):
    return entry.frame.f_locals.get("__tracebackhide__")

"""Every faulty pair is caught as the right kind of fault, and every sound pair passes."""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = HERE.parent / "cases"
KINDS = {
    "byte_sum_over_read": "out-of-bounds",
    "clip_global_counter": "global",
    "floor_rounding_mode_leak": "fp-env",
    "gather_backward_repeats": "gradient",
    "median_reorders_input": "side-effect",
    "odd_part_endless_loop": "timeout",
    "softmax_backward_diagonal": "gradient",
    "square_aligned_store": "crash",
    "widen_over_write": "out-of-bounds",
}


def pairs(folder):
    files = [*(CASES / folder).glob("*.c"), *(HERE / "kernels" / folder).glob("*.c")]
    return [pytest.param(file, id=file.stem) for file in sorted(files)]


def expected_kind(file):
    stated = re.search(r"^// kind: (\S+)", file.read_text(), re.MULTILINE)
    return stated[1] if stated else KINDS.get(file.stem, "value")


@pytest.mark.parametrize("file", pairs("faulty"))
def test_a_faulty_pair_is_caught_and_replays(lockstep, file):
    for seed in (1,) if lockstep.sanitized else (1, 2):
        check = lockstep.check(file, "--seed", seed, status=1)
        assert check["mismatches"][0]["kind"] == expected_kind(file)
        replayed = lockstep.check(file, "--replay", check["saved"], status=1)
        assert replayed["mismatches"][0]["kind"] == expected_kind(file)
        (lockstep.folder / check["saved"]).unlink()


@pytest.mark.parametrize("file", pairs("sound"))
def test_a_sound_pair_passes(lockstep, file):
    if lockstep.sanitized:  # A short search reaches the same code of ours.
        lockstep.check(file, "--cases", 200, status=0)
        return
    for seed in (1, 2):
        check = lockstep.check(file, "--seed", seed, status=0)
        assert check["cases"] - check["skipped"] >= 250


def test_a_dropped_tail_shrinks_to_the_least_size(lockstep):
    file = CASES / "faulty/sum_tail_dropped.c"
    assert lockstep.check(file, status=1)["input"] == {"x": [1.0], "n": 1}
    assert "fails for n = 1..7, 9..15" in lockstep.text("check", file, status=1)


def test_a_stale_table_needs_one_earlier_call(lockstep):
    assert lockstep.check(CASES / "faulty/gain_stale_table.c", status=1)["earlier_calls"] == 1


def test_a_reference_that_leaves_its_buffer_gets_the_arg_to_add(lockstep):
    lockstep.write(
        "pairs.c",
        "int pairs(const int *x, int n) {"
        " int t = 0; for (int i = 0; i < 2 * n; i++) t ^= x[i]; return t; }",
    )
    assert "--arg 'x[" in lockstep.text("check", "pairs.c", status=2)
    lockstep.run("check", "pairs.c", "--arg", "x[2*n]", status=0)


def test_errno_is_compared_on_request(lockstep):
    lockstep.write(
        "root.c",
        "#include <math.h>\n"
        "double root(double x) { return sqrt(x); }\n"
        "double quiet(double x) { return x < 0 ? NAN : sqrt(x); }\n",
    )
    sides = ["root.c", "--ref", "root", "--cand", "quiet"]
    lockstep.run("check", *sides, status=0)
    assert lockstep.check(*sides, "--errno", status=1)["mismatches"][0]["at"] == "errno"


DGEMM = [
    *("--ref", "libgslcblas.so.0:cblas_dgemm", "--cand", "libopenblas.so.0"),
    *("--header", "gsl/gsl_cblas.h"),
    *(f"--arg={arg}" for arg in ("Order=101", "TransA=111", "TransB=111")),
    *(f"--arg={arg}" for arg in ("M=1..24", "N=1..24", "K=1..24", "lda=K", "ldb=N", "ldc=N")),
]


def dgemm_floats(domain):
    return [f"--arg={name}{domain}" for name in ("A[M*K]", "B[K*N]", "C[M*N]", "alpha", "beta")]


def test_two_blas_libraries_agree_on_finite_floats_and_differ_on_others(lockstep):
    lockstep.run("check", *DGEMM, *dgemm_floats("=-1e3..1e3"), status=0)
    found = lockstep.check(*DGEMM, *dgemm_floats(""), status=1)
    assert re.search("inf|nan", str(found["input"]), re.IGNORECASE)


def test_sleef_sine_is_within_its_bound_but_not_exact(lockstep):
    sides = ["--ref", "libm.so.6:sinf", "--cand", "libsleef.so:Sleef_sinf_u35"]
    sides += ["--header", "math.h"]
    lockstep.run("check", *sides, "--ulp", 4, status=0)
    lockstep.run("check", *sides, "--exact", status=1)


def test_a_flushed_subnormal_input_is_explained(lockstep):
    lockstep.write("twice.c", "float twice(float x) { return x + x; }")
    fast = ["twice.c", "--exact", "--cand-cc", "cc -O2 -ffast-math"]
    assert "flushes such inputs" in lockstep.text("check", *fast, "--arg=x=0..1", status=1)
    lockstep.run("check", *fast, "--arg=x=0.001..1", status=0)

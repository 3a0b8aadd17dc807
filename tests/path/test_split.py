"""`lockstep check --split`: the candidate runs as shards of one dimension."""

import pytest

MATMUL = """
#include <stddef.h>
void matmul(size_t m, size_t n, size_t k, const float a[m][k], const float b[k][n],
            float c[m][n]) {
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t p = 0; p < k; p++) c[i][j] += a[i][p] * b[p][j];
}
void linear(size_t m, size_t n, size_t k, const float a[m][k], const float b[k][n],
            const float bias[n], float c[m][n]) {
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++) {
            float sum = bias[j];
            for (size_t p = 0; p < k; p++) sum += a[i][p] * b[p][j];
            c[i][j] = sum;
        }
}
"""

ROW_SUMS = """
#include <stddef.h>
static float sum_in_lanes(const float *x, size_t k, size_t lanes) {
    float total = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        float part = 0;
        for (size_t i = lane; i < k; i += lanes) part += x[i];
        total += part;
    }
    return total;
}
void by_batch_size(size_t rows, size_t k, const float x[rows][k], float y[rows]) {
    for (size_t r = 0; r < rows; r++) y[r] = sum_in_lanes(x[r], k, rows < 4 ? 4 : 1);
}
void invariant(size_t rows, size_t k, const float x[rows][k], float y[rows]) {
    for (size_t r = 0; r < rows; r++) y[r] = sum_in_lanes(x[r], k, 4);
}
"""

OTHERS = """
#include <stddef.h>
typedef struct { int x, y; } pair;
long swap_and_total(pair pairs[], size_t n) {
    long total = 0;
    for (size_t i = 0; i < n; i++) {
        pairs[i] = (pair){pairs[i].y, pairs[i].x};
        total += pairs[i].x;
    }
    return total;
}
void add_position(unsigned *x, size_t n) {
    for (size_t i = 0; i < n; i++) x[i] += i;
}
void needs_four(unsigned *x, size_t n) {
    if (n) ((volatile unsigned *)x)[3];
}
"""


@pytest.fixture
def split(lockstep):
    def check(source, function, dimension, *more, status):
        lockstep.write("kernel.c", source)
        return lockstep.check(
            "kernel.c", "--fn", function, "--split", dimension, *more, status=status
        )

    return check


@pytest.mark.parametrize("dimension", ["m", "n", "k"])
def test_a_matmul_passes_along_each_dimension(split, dimension):
    check = split(MATMUL, "matmul", f"{dimension}=4", status=0)
    assert check["cases"] - check["skipped"] > 500


def test_a_bias_added_in_every_shard_fails_along_k_alone(split):
    check = split(MATMUL, "linear", "k=4", "--arg", "out c[m][n]", status=1)
    assert check["mismatches"][0]["at"] == "c"
    assert check["input"]["k"] % 4 == 0
    split(MATMUL, "linear", "n=4", "--arg", "out c[m][n]", status=0)


def test_an_order_that_depends_on_the_batch_size_fails_only_exact(split):
    split(ROW_SUMS, "by_batch_size", "rows=4", status=0)
    check = split(ROW_SUMS, "by_batch_size", "rows=4", "--exact", status=1)
    assert check["input"]["rows"] == 4


def test_a_batch_invariant_kernel_passes_exact(split):
    assert split(ROW_SUMS, "invariant", "rows=4", "--exact", status=0)["verdict"] == "pass"


def test_structs_are_split_and_the_returned_number_is_summed(split):
    check = split(OTHERS, "swap_and_total", "n=3", "--arg", "pairs[n]", "--cases", 200, status=0)
    assert check["verdict"] == "pass"


def test_a_kernel_that_uses_the_position_in_the_batch_fails(split):
    assert split(OTHERS, "add_position", "n=2", status=1)["input"]["n"] == 2


def test_leaving_a_buffer_names_the_shard(split):
    (mismatch,) = split(OTHERS, "needs_four", "n=4", status=1)["mismatches"]
    assert mismatch["kind"] == "out-of-bounds"
    assert "shard 1 of 4" in mismatch["message"]


def test_a_dimension_that_is_not_an_axis_is_refused(lockstep):
    lockstep.write("flat.c", "void clear(float *a, int m, int k) { for (m *= k; m--;) a[m] = 0; }")
    text = lockstep.text(
        "check", "flat.c", "--fn", "clear", "--arg", "a[m*k]", "--split", "m=2", status=2
    )
    assert "not an axis of its own" in text


COUNTS = """
#include <stddef.h>
size_t count(const char *x, size_t n) { return n; }
size_t count_to_limit(const char *x, size_t n) { return n > LIMIT ? LIMIT : n; }
"""


@pytest.mark.parametrize("shards", [1024, 2048])
def test_many_shards_reach_two_multiples_even_in_the_warm_up(split, shards):
    source = COUNTS.replace("LIMIT", str(shards))
    options = [f"n={shards}", "--arg", "x[n]", "--cases", 12, "--warmup", 1]
    assert split(source, "count_to_limit", *options, status=1)["input"]["n"] == 2 * shards
    split(source, "count", *options, status=0)


def test_a_domain_whose_only_multiple_is_zero_is_refused(split):
    check = split(MATMUL, "matmul", "n=4", "--arg", "n=0..3", status=2)
    assert "multiple of 4, and its domain has none above 0" in check["summary"]

"""What `lockstep check --input` uses of recorded data, and what it says of the rest."""

import json

import numpy as np
import pytest

SOURCE = """
#include <stddef.h>
void twice(const float *x, float *y, size_t n) { for (size_t i = 0; i < n; i++) y[i] = x[i] * 2; }
void rare(const float *x, float *y, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = x[i] == 1234.567f ? 0 : x[i] * 2;
}
float pick(const float *x, const int *t, size_t b, size_t d) { return b ? x[t[0]] : 0; }
float pick_rare(const float *x, const int *t, size_t b, size_t d) {
    return b == 2 && d == 3 && t[1] == 2 && x[5] == 1234.567f ? -x[5] : pick(x, t, b, d);
}
"""
VECTORS = ["k.c", "--ref", "twice", "--cand", "rare", "--arg", "out y"]
ROWS = ["k.c", "--ref", "pick", "--cand", "pick_rare"]
ROWS += ["--arg", "x[b][d]", "--arg", "t[b]=0..d-1", "--arg", "d=1..9"]
RARE = 1234.567


@pytest.fixture(autouse=True)
def source(lockstep):
    lockstep.write("k.c", SOURCE)


def write_records(lockstep, name, records):
    lockstep.write(name, "".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize(("name", "text"), [("e.jsonl", ""), ("e.json", "[]"), ("e.csv", "\n")])
def test_a_file_without_cases_is_an_error(lockstep, name, text):
    lockstep.write(name, text)
    assert f"{name} holds no cases" in lockstep.text("check", *VECTORS, "--input", name, status=2)


@pytest.mark.default_effort
def test_a_pass_counts_the_cases_used_and_a_failure_names_its_record(lockstep):
    write_records(lockstep, "r.jsonl", [{"x": [RARE if i == 376 else i]} for i in range(400)])
    text = lockstep.text("check", *VECTORS, "--input", "r.jsonl", "--cases", 30, status=0)
    assert "used 10 of 400 recorded cases of r.jsonl" in text
    check = lockstep.check(*VECTORS, "--input", "r.jsonl", status=1)
    assert check["recorded"] == "case 377 of r.jsonl"


def test_a_failure_names_its_file(lockstep):
    for step, number in enumerate([1, RARE, 3]):
        lockstep.write(f"run/step{step}.json", f"[{number}]")
    assert "run/step1.json" in lockstep.text("check", *VECTORS, "--input", "run", status=1)


def test_what_has_no_effect_is_named(lockstep):
    lockstep.write("run/README.md", "my data\n")
    lockstep.write("run/0.json", '{"x": [1], "y": [9], "step": 3}')
    text = lockstep.text("check", *VECTORS, "--input", "run", "--cases", 30, status=0)
    assert "not named as data: README.md" in text
    assert "name no parameter: step" in text
    assert "not with recorded outputs: y" in text
    assert "used" not in text


def test_a_batch_stacks_single_samples(lockstep):
    write_records(lockstep, "s.jsonl", [{"x": [1, 2, 3], "t": 0}, {"x": [4, 5, RARE], "t": 2}])
    check = lockstep.check(*ROWS, "--input", "s.jsonl", "--batch", 2, status=1)
    assert check["recorded"] == "batch 1 of s.jsonl, from case 1"


def test_a_batch_stacks_samples_that_alone_do_not_tell_the_sizes(lockstep):
    lockstep.write("k.c", SOURCE + "float last(const float *x, size_t b, size_t d) { return b; }")
    write_records(lockstep, "s.jsonl", [{"x": [1, 2, 3]}, {"x": [4, 5, 6]}])
    options = ["--arg", "x[b][d]", "--input", "s.jsonl", "--batch", 2, "--mix", "constant:2"]
    assert lockstep.check("k.c", "--fn", "last", *options, status=0)["cases"] == 1


def test_an_array_of_another_rank_is_blamed(lockstep):
    np.savez(lockstep.folder / "cube.npz", x=np.ones((2, 2, 3), "f4"))
    text = lockstep.text("check", *ROWS, "--input", "cube.npz", status=2)
    assert "argument x has rank 3" in text

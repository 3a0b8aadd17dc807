"""What `lockstep diff` leaves out, and passes that mean little, are never silent."""

import json
import os
import shutil
import struct

import numpy as np
import pytest


def warned(lockstep, *args):
    """The kinds of warning of a diff that passes. --strict must agree."""
    checks = lockstep.report("diff", *args, status=0)["checks"]
    kinds = [warning["kind"] for check in checks for warning in check["warnings"]]
    lockstep.run("diff", *args, "--strict", status=2 if kinds else 0)
    return kinds


def write_pair(lockstep, extension, reference, candidate=None):
    sides = ("a", reference), ("b", candidate or reference)
    return [lockstep.write(f"{stem}.{extension}", text).name for stem, text in sides]


def with_copy(lockstep, name):
    return name, shutil.copy(lockstep.folder / name, lockstep.folder / f"copy-{name}")


def test_a_file_or_folder_that_is_compared_with_itself_is_warned_of(lockstep):
    lockstep.write("new/a.csv", "x\n1\n")
    lockstep.write("copy/a.csv", "x\n1\n")
    (lockstep.folder / "old").symlink_to("new")
    assert warned(lockstep, "old", "new") == ["same-file"]
    assert warned(lockstep, "old/a.csv", "new/a.csv") == ["same-file"]
    assert warned(lockstep, "copy", "new") == []


@pytest.mark.parametrize(
    ("extension", "text", "kinds"),
    [
        ("json", '{"results": []}', ["no-data"]),
        ("json", "[null, {}]", ["no-data"]),
        ("json", '{"name": "run", "loss": NaN}', ["no-data"]),
        ("json", '{"lr": 0.1, "train": {"loss": [NaN, NaN]}}', ["no-data"]),
        ("jsonl", '{"lr": 0.1, "loss": NaN}\n{"lr": 0.1, "loss": NaN}', ["no-data"]),
        ("csv", "lr,loss\n0.1,nan\n0.1,nan\n", ["no-data"]),
        ("csv", "nan,nan\nnan,nan\n", ["no-data"]),
        ("log", "step 1 loss nan\nstep 2 loss -nan\n", ["no-data"]),
        ("json", '{"errors": [], "loss": 0.5}', []),
        ("json", "[[NaN, NaN], [1.5, 2]]", []),
        ("jsonl", '{"loss": NaN}\n{"loss": 0.5}', []),
        ("csv", "loss,remark\nnan,\n0.5,\n", []),
        ("log", "step 1 loss nan\nstep 2 loss 0.5\n", []),
        ("log", "...\n", []),
    ],
)
def test_text_that_is_empty_or_all_nan_has_a_warning(lockstep, extension, text, kinds):
    assert warned(lockstep, *write_pair(lockstep, extension, text)) == kinds


def test_a_tensor_that_is_empty_or_all_nan_has_a_warning(lockstep):
    nans = np.full((70, 100), np.nan, "f4", order="F")
    np.savez_compressed(lockstep.folder / "nan.npz", w=np.ones(2), logits=nans)
    np.save(lockstep.folder / "empty.npy", np.zeros((0, 3)))
    nans[-1, -1] = 1
    np.savez(lockstep.folder / "sound.npz", none=np.zeros(0), logits=nans)
    assert warned(lockstep, *with_copy(lockstep, "nan.npz")) == ["no-data"]
    assert warned(lockstep, *with_copy(lockstep, "empty.npy")) == ["no-data"]
    assert warned(lockstep, *with_copy(lockstep, "nan.npz"), "--ignore", "logits") == []
    assert warned(lockstep, *with_copy(lockstep, "sound.npz")) == []


@pytest.mark.parametrize(
    ("extension", "reference", "candidate"),
    [
        ("tsv", "Results\na\tb\n1\t\n", "Results\na\tb\n3\t\n"),
        ("json", '{"a": 1, "b": [], "c": null}', '{"a": 2, "b": [], "c": null}'),
        ("jsonl", '{"a": 1}\n{}', '{"a": 2}\n{}'),
        ("log", "a: 1\na=2.5\n", "a: 3\na=4.5\n"),
    ],
)
def test_to_ignore_all_data_is_no_pass(lockstep, extension, reference, candidate):
    names = write_pair(lockstep, extension, reference, candidate)
    assert "only ignored" in lockstep.text("diff", *names, "--ignore", "a", status=2)


@pytest.mark.parametrize(
    ("reference", "candidate"),
    [
        ("time 3\ntest time PASSED\n", "time 4\ntest time FAILED\n"),
        ("ok\ntime 3\n", "ok\ntime FAILED\n"),
        ("ok\ntime 3\n", "ok\ntime ERROR42\n"),
        ("ok\ntime FAILED\n", "ok\ntime 3\n"),
    ],
)
def test_an_ignored_number_hides_no_word(lockstep, reference, candidate):
    names = write_pair(lockstep, "log", reference, candidate)
    lockstep.run("diff", *names, "--ignore", "time", status=1)


def test_an_ignored_word_has_a_warning_and_an_ignored_figure_none(lockstep):
    names = write_pair(lockstep, "log", "ok host alpha\n", "ok host beta\n")
    assert warned(lockstep, *names, "--ignore", "host") == ["left-out"]
    names = write_pair(lockstep, "log", "ok at 0x7f10\n", "ok at 0x55e8\n")
    assert warned(lockstep, *names, "--ignore", "at") == []


@pytest.mark.parametrize("candidate", ["ERROR: diverged\na,b\n1,2\n", "a,b\n1,2\n,\n"])
def test_a_row_of_one_side_that_is_left_out_has_a_warning(lockstep, candidate):
    assert warned(lockstep, *write_pair(lockstep, "csv", "a,b\n1,2\n", candidate)) == ["left-out"]


def test_tiny_numbers_in_text_that_pass_by_the_default_atol_have_a_warning(lockstep):
    names = write_pair(lockstep, "json", "[1e-9, 2e-9]", "[0, 0]")
    assert warned(lockstep, *names) == ["default-atol"]
    assert warned(lockstep, *names, "--atol", 1e-8) == []


def test_metadata_that_differs_has_a_warning(lockstep):
    for name in "ab":
        tensor = {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]}
        header = json.dumps({"w": tensor, "__metadata__": {"scale": name}}).encode()
        lockstep.write(name, struct.pack("<Q", len(header)) + header + b"1")
    assert warned(lockstep, "a", "b") == ["left-out"]
    assert warned(lockstep, "a", "b", "--ignore", "__metadata__") == []


@pytest.fixture
def folders(lockstep):
    for side in "AB":
        lockstep.write(f"{side}/x.txt", "1\n")
    return "A", "B"


@pytest.mark.parametrize(
    ("pattern", "kinds"),
    [("seconds", ["left-out"]), ("*seconds*", ["left-out"]), ("*.csv", []), ("sub/*", [])],
)
def test_only_a_pattern_for_files_leaves_one_out_in_silence(lockstep, folders, pattern, kinds):
    for side in folders:
        lockstep.write(f"{side}/sub/run.seconds.csv", f"side\n{side}\n")
    assert warned(lockstep, *folders, "--ignore", pattern) == kinds


def test_what_is_not_listed_has_a_warning_unless_it_is_the_same(lockstep, folders):
    for side in folders:
        lockstep.write(f"{side}/.gitkeep", "")
    assert warned(lockstep, *folders) == []
    lockstep.write("A/.state/w.json", "1")
    assert warned(lockstep, *folders) == ["left-out"]
    assert warned(lockstep, *folders, "--ignore", ".state") == []
    os.mkfifo(lockstep.folder / "B/pipe")
    assert warned(lockstep, *folders, "--ignore", ".state") == ["left-out"]


def test_an_empty_table_in_a_folder_has_a_warning_and_an_empty_log_none(lockstep, folders):
    for side in folders:
        lockstep.write(f"{side}/stderr.log", "")
        lockstep.write(f"{side}/results.csv", "a,b\n")
    assert warned(lockstep, *folders) == ["no-data"]


def test_linked_folders_are_followed_and_loops_end(lockstep, folders):
    for side in folders:
        lockstep.write(f"store{side}/y.txt", "1\n")
        os.symlink(f"../store{side}", lockstep.folder / side / "results")
        os.symlink(f"../{side}", lockstep.folder / f"store{side}/back")
    checks = lockstep.report("diff", *folders, status=0)["checks"]
    assert [check["name"] for check in checks] == ["results/y.txt", "x.txt"]
    lockstep.write("storeB/y.txt", "2\n")
    lockstep.run("diff", *folders, status=1)


def test_recorded_inputs_come_from_linked_folders_too(lockstep):
    lockstep.write("k.c", "int f(int x) { return x; }\nint g(int x) { return x + (x == 77); }\n")
    lockstep.write("cases/a.json", '{"x": 1}')
    lockstep.write("more/b.json", '{"x": 77}')
    os.symlink(".", lockstep.folder / "cases/loop")
    check = "check", "--ref", "k.c:f", "--cand", "k.c:g", "--input", "cases"
    lockstep.run(*check, status=0)
    os.symlink("../more", lockstep.folder / "cases/linked")
    lockstep.run(*check, status=1)


def kinds_of(check):
    return [warning["kind"] for warning in check["warnings"]]


@pytest.mark.parametrize("given", ["cases", "cases/x.csv"])
def test_a_row_of_a_recorded_input_that_is_left_out_has_a_warning(lockstep, given):
    lockstep.write(
        "k.c", "int f(const int x[2]) { return x[0]; }\nint g(const int *x) { return *x; }"
    )
    check = "--ref", "k.c:f", "--cand", "k.c:g", "--input", given
    for text, warns in ("x\n1\n2\n", False), ('x\n1\n""\n2\n', True):
        lockstep.write("cases/x.csv", text)
        assert ("left-out" in kinds_of(lockstep.check(*check, status=0))) == warns


def programs(lockstep, reference, candidate):
    for name, script in ("a.sh", reference), ("b.sh", candidate):
        lockstep.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    return "--ref", "exec:./a.sh", "--cand", "exec:./b.sh"


@pytest.mark.parametrize(
    ("reference", "candidate", "options", "kinds"),
    [
        ("echo loss nan", "echo loss -nan", [], ["no-data"]),
        (
            "echo ok; echo '{\"r\": []}' >r.json",
            "echo ok; echo '{\"r\":[]}' >r.json",
            [],
            ["no-data"],
        ),
        ("echo ok host a", "echo ok host b", ["--ignore", "host"], ["left-out"]),
        ("echo grad 1.0e-9", "echo grad 0.0", [], ["default-atol"]),
        ("echo ok time 1; : >empty.log", "echo ok time 2; : >empty.log", ["--ignore", "time"], []),
    ],
)
def test_the_output_of_programs_has_the_same_warnings(
    lockstep, reference, candidate, options, kinds
):
    sides = programs(lockstep, reference, candidate)
    assert kinds_of(lockstep.check(*sides, *options, status=0)) == kinds


def test_programs_do_not_pass_if_all_data_is_ignored_or_an_empty_row_is_added(lockstep):
    sides = programs(lockstep, "echo time 1", "echo time 2")
    assert "all the data" in lockstep.text("check", *sides, "--ignore", "time", status=2)
    sides = programs(lockstep, r"printf 'a,b\n1,2\n' >t.csv", r"printf 'a,b\n,\n1,2\n' >t.csv")
    lockstep.check(*sides, status=1)

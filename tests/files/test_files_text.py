"""`lockstep diff` on JSON, tables and logs, against each other and against tensors."""

import numpy as np
import pytest


def compare(lockstep, reference, candidate, *options, status):
    """Each side is (extension, text), an array, or a dict of arrays. Gives the one check."""
    names = []
    for stem, side in ("a", reference), ("b", candidate):
        if isinstance(side, tuple):
            names.append(lockstep.write(f"{stem}.{side[0]}", side[1]).name)
        elif isinstance(side, dict):
            names.append(f"{stem}.npz")
            np.savez(lockstep.folder / names[-1], **side)
        else:
            names.append(f"{stem}.npy")
            np.save(lockstep.folder / names[-1], side)
    (check,) = lockstep.report("diff", *names, *options, status=status)["checks"]
    return check


def findings(check):
    return [(found["kind"], found["at"]) for found in check["mismatches"]]


TABLE = "step,loss\n1,2.5\n2,1234.25\n"
SAVED_TABLES = {
    "bom and crlf": "\ufeffstep,loss\r\n1,2.5\r\n2,1234.25\r\n",
    "cr": "step,loss\r1,2.5\r2,1234.25",
    "utf-16 with tabs": "step\tloss\n1\t2.5\n2\t1234.25\n".encode("utf-16"),
    "german": "step;loss\n1;2,5\n2;1.234,25\n",
    "french": "step;loss\n1;2,5\n2;1\u202f234,25\n",
    "quoted decimal commas": 'step,loss\n1,"2,5"\n2,"1234,25"\n',
    "thousands": 'step,loss\n1,2.5\n2,"1,234.25"\n',
    "separator hint": "sep=|\nstep|loss\n1|2.5\n2|1234.25\n",
    "quotes and spaces": '"step", "loss"\n"1", 2.5 \n2,1.23425E+03\n',
    "empty rows and cells": "\nstep,loss,\n,,\n1,2.5,\n\n2,1234.25,\n\n",
    "title": "Training run\nstep,loss\n1,2.5\n2,1234.25\n",
    "comment": "# seed 1, rank 0, node 3\nstep,loss\n1,2.5\n2,1234.25\n",
    "column order": "loss,step\n2.5,1\n1234.25,2\n",
}


@pytest.mark.parametrize("way", SAVED_TABLES)
def test_a_table_reads_alike_however_it_was_saved(lockstep, way):
    saved = ("CSV", SAVED_TABLES[way])
    compare(lockstep, ("csv", TABLE), saved, "--exact", status=0)
    other = ("csv", TABLE.replace("2.5", "2.05"))
    assert findings(compare(lockstep, other, saved, status=1)) == [("value", '["loss"][0]')]


MATRIX = np.array([[1, 2.5, 0.1], [4, 5, -6]], "f4")
COLUMNS = {"step": np.array([1, 2]), "loss": np.array([2.5, 1234.25], "f4")}
AGREE = [
    (("json", "[[1, 2.5, 0.1], [4, 5, -6]]"), MATRIX),
    (("csv", "1,2.5,0.1\n4,5,-6\n"), MATRIX),
    (("csv", "x,y,z\n1,2.5,0.1\n4,5,-6\n"), MATRIX),
    (("txt", "# x y z\n 1.0e+00  2.5  0.1\n 4  5  -6\n"), MATRIX),
    (("csv", "1.0e+00 2.5 0.1\n4 5 -6\n"), MATRIX),
    (("csv", "1 234\n5 678\n"), np.array([1234, 5678])),
    (("csv", ",0,1,2\n0,1,2.5,0.1\n1,4,5,-6\n"), MATRIX),
    (("csv", ",step,loss\n0,1,2.5\n1,2,1234.25\n"), COLUMNS),
    (("csv", "True\nFalse\n"), np.array([True, False])),
    (("csv", "true,pred\n1,2\n"), ("json", '{"true": [1], "pred": [2]}')),
    (("csv", "a,b\n,1\n"), ("jsonl", '{"a": NaN, "b": 1}')),
    (("csv", "a,b\n,1\n"), ("csv", "a,b\nnan,1\n")),
    (("txt", "1 234\n5 678\n"), np.array([[1, 234], [5, 678]])),
    (("csv", "ids,x\n1;2,0.5\n"), ("json", '{"ids": ["1;2"], "x": [0.5]}')),
    (("csv", "1\n2\n"), np.array([1, 2], "u1")),
    (("csv", "1,2\n"), np.array([1, 2], "i8")),
    (("csv", "x,y\n1,\n"), {"x": np.array([1]), "y": np.array([np.nan])}),
    (("json", "[2.0, 18446744073709551615]"), np.array([2, 2**64 - 1], "u8")),
    (("json", "[true, false]"), np.array([True, False])),
    (("json", '{"n": 3, "none": []}'), {"n": np.int32(3), "none": np.zeros((0, 4))}),
    (("csv", TABLE), COLUMNS),
    (("csv", TABLE), ("json", '{"loss": [2.5, 1234.25], "step": [1, 2]}')),
    (("csv", TABLE), ("jsonl", '{"step": 1, "loss": 2.5}\n{"step": 2, "loss": 1234.25}\n')),
    (("csv", "loss\n1,5\n2\n"), ("json", '{"loss": [1.5, 2]}')),
    (("csv", "a;b\n1,234;0,5\n"), ("json", '{"a": [1.234], "b": [0.5]}')),
    (("csv", "a;b\n1.234;0,5\n"), ("json", '{"a": [1234], "b": [0.5]}')),
    (("csv", 'ok,text\nTRUE,"a\r\n""b"""\n'), ("json", '{"ok": [true], "text": ["a\\n\\"b\\""]}')),
    (("json", '\ufeff{"a": 1, "b": NaN}\r\n'), ("json", '{"b": NaN, "a": 1.0000001}')),
    (("json", "[1, 2]"), ("out", "\n[1, 2.0]\n")),
    (("log", "x=1.0e-03 in 2.5ms, ±0.5\n"), ("log", "\nx = 0.001  in 2.50ms, ±0.50\r\n")),
    (("log", "z=1.0+1e-12j 1.5-1e-12 +1"), ("log", "z=1.0-1e-12j 1.5 1e-12 1")),
    (("csv", "a,b,c\n1e5,0e0,15e3\n"), ("csv", "a,b,c\n100000,0,15000.0\n")),
    (("json", '[1., -.5, 00, 01.5, "a\tb\\n\n"]'), ("json", '[1, -0.5, 0, 1.5, "a\\tb\\n\\n"]')),
    (("json", '{"é": "😀 NaN"}'), ("json", '{"\\u00e9": "\\ud83d\\ude00 NaN"}')),
    (("json", b'["\xe9"]'), ("json", b'[ "\xe9" ]')),
    (("jsonl", "NaN\n-Infinity 1{}"), ("json", "[NaN, -Infinity, 1, {}]")),
    (("json", "[" * 256 + "1" + "]" * 256), ("json", "[" * 256 + "1.0" + "]" * 256)),
    (("csv", "a,b\nx,y\n"), np.array([["x", "y"]])),
    (("csv", 'a;b;"c\n1\n'), ("json", '{"a;b;\\"c": [1]}')),
    (("csv", "x\n2.5\n"), np.float32(2.5)),
    (("log", "nan inf -0.0 1.5D+01 007 5."), ("log", "-nan Infinity 1e-12 15 7 5.0")),
]


@pytest.mark.parametrize(("left", "right"), AGREE)
def test_the_same_tree_agrees_in_any_two_formats(lockstep, left, right):
    assert compare(lockstep, left, right, status=0)["cases"] == 1
    assert compare(lockstep, right, left, status=0)["cases"] == 1


DIFFER = [
    (("json", "[1.5]"), np.array([1]), "value"),
    (("json", "[1.5]"), np.array([2]), "value"),
    (("json", "[300]"), np.array([44], "i1"), "value"),
    (("json", "[300]"), np.array([127], "i1"), "value"),
    (("json", "[-1]"), np.array([2**64 - 1], "u8"), "value"),
    (("json", "[18446744073709551615]"), np.array([-1]), "value"),
    (("json", "[9007199254740993]"), np.array([9007199254740992]), "value"),
    (("json", "[1e10]"), np.array([np.inf], "f2"), "value"),
    (("json", "[2]"), np.array([True]), "type"),
    (("json", "[null]"), np.array([np.nan]), "type"),
    (("json", '["1"]'), np.array([1]), "type"),
    (("json", "[[1, 2.5, 0.1], [4, 5]]"), MATRIX, "shape"),
    (("json", "[1, 2.5, 0.1, 4, 5, -6]"), MATRIX, "shape"),
    (("json", "1"), np.ones(3), "shape"),
    (("json", '{"a": 1}'), np.ones(1), "type"),
    (("csv", TABLE), {"step": COLUMNS["step"]}, "keys"),
    (("json", "[10000001]"), ("json", "[10000002]"), "value"),
    (("json", '"a\\u0000b"'), ("json", '"a\\u0000c"'), "value"),
    (("csv", "1,05\n"), ("csv", "1,5\n"), "type"),
    (("csv", f"n\n{2**70}\n"), ("csv", f"n\n{2**70 + 1}\n"), "value"),
    (("csv", ",a\n0,5\n1,6\n"), ("csv", ",a\n1,5\n0,6\n"), "keys"),
    (("csv", "a,b\n,1\n"), ("json", '{"a": [0.0], "b": [1]}'), "type"),
    (("csv", "a,a\n1,2\n"), ("csv", "a,a\n3,2\n"), "value"),
    (("csv", "converged\n" + TABLE), ("csv", "diverged\n" + TABLE), "value"),
    (("csv", TABLE), ("csv", "step,loss\n"), "length"),
    (("csv", "crc\n0e12\n"), ("csv", "crc\n0e34\n"), "value"),
    (("csv", "crc\n1234567E1\n"), ("csv", "crc\n1234568E1\n"), "value"),
    (("csv", 'id,token\n1," the"\n'), ("csv", 'id,token\n1,"the"\n'), "value"),
    (("tsv", 'id\ttoken\n1\t" "\n'), ("tsv", 'id\ttoken\n1\t""\n'), "type"),
    (("csv", '"a ",b\n1,2\n'), ("csv", "a,b\n1,2\n"), "keys"),
    (("json", '{"a": 1, "b": {"c": 2}}'), ("json", '{"b": {"c": 3}, "a": 1}'), "value"),
    (("json", '{"a": 1, "b": 2}'), ("json", '{"a": 1, "c": 2}'), "keys"),
    (("json", "[[]]"), ("json", "[{}]"), "type"),
    (("json", '["1", null]'), ("json", "[1, null]"), "type"),
    (("json", "[NaN]"), ("json", "[0]"), "value"),
    (("log", "y = a+1"), ("log", "y = a 1"), "value"),
    (("log", "f(x)+1.5"), ("log", "f(x) 1.5"), "value"),
    (("log", "1+2"), ("log", "1 2"), "value"),
    (("log", "a-0"), ("log", "a+0"), "value"),
    (("log", "sum 10000001."), ("log", "sum 10000002."), "value"),
    (("log", f"{10**40}"), ("log", f"{10**40 + 1}"), "value"),
    (("log", "1e999"), ("log", "2e999"), "value"),
    (("log", "0x10000001"), ("log", "0x10000002"), "value"),
    (("log", "x86"), ("log", "x086"), "value"),
    (("log", "1.2.3"), ("log", "1.20.3"), "value"),
    (("log", "v1.10"), ("log", "v1.1"), "value"),
    (("log", "loss 1,05"), ("log", "loss 1,5"), "value"),
    (("log", "1.5ms"), ("log", "1.5us"), "value"),
    (("log", "a b"), ("log", "ab"), "value"),
    (("log", "a"), ("log", "a b"), "value"),
    (("log", "a\nb\n"), ("log", "a\n"), "length"),
    (("log", "a\n"), ("log", ""), "length"),
]


@pytest.mark.parametrize(("left", "right", "kind"), DIFFER)
def test_reading_text_hides_no_difference(lockstep, left, right, kind):
    assert findings(compare(lockstep, left, right, status=1))[0][0] == kind
    assert findings(compare(lockstep, right, left, status=1))[0][0] == kind


def test_a_log_is_reported_by_line_and_by_the_word_before(lockstep):
    reference = ("log", "start\n\nloss=0.5 time: 1.25 host alpha\n")
    candidate = ("log", "start\nloss=0.501 time: 9.5 host beta\n")
    assert [at for _, at in findings(compare(lockstep, reference, candidate, status=1))] == [
        "line 3.loss",
        "line 3.time",
        "line 3.host",
    ]
    relaxed = ["--ignore", "time", "--ignore", "host", "--tol", "loss:rtol=0.01"]
    compare(lockstep, reference, candidate, *relaxed, status=0)


def test_a_missing_line_does_not_bury_the_report(lockstep):
    lines = [f"{word} done\n" for word in "abcdefgh"]
    check = compare(lockstep, ("log", "".join(lines)), ("log", "".join(lines[1:])), status=1)
    assert [kind for kind, _ in findings(check)] == ["length", "value"]


REFUSED = [
    ("json", '{"a": 1,\n"\\u0061": 2}', 'line 2: "\\u0061" is a repeated key'),
    ("json", '{"a\\u0000b": 1}', "NUL"),
    ("json", "[18446744073709551616]", "64 bits"),
    ("json", "[-9223372036854775809]", "64 bits"),
    ("json", "[1e999]", "64 bits"),
    ("json", '"\\ud800"', "surrogate"),
    ("json", "{'a': 1}", "quote"),
    ("json", "[1] [2]", ".jsonl"),
    ("json", "[1]\0[2]", "NUL"),
    ("json", "[1, 2", "cut short"),
    ("jsonl", '[1]\n"ab', "cut short"),
    ("jsonl", "[1]\n-", "cut short"),
    ("jsonl", "1-2", "not a number"),
    ("json", "[1NaN]", "not valid"),
    ("json", '{"a": {"a": 1}, "b\t": NaN,\n\n"b\t": 2}', "line 3"),
    ("json", "[1,\n2,]", "line 2"),
    ("json", "[" * 100_000, "limit of 256"),
    ("json", " ", "empty"),
    ("csv", 'a,b\n"1,234",2\n', "line 2: the comma in 1,234"),
    ("csv", "a,b\n1,5,2\n", "line 2 has 3 cells"),
    ("csv", 'a,b\n1,"2\n3,4\n', "line 2 is never closed"),
    ("csv", "a,b\n", "nothing was compared"),
    ("csv", "", "nothing was compared"),
    ("json", "{}", "nothing was compared"),
    ("log", " \n", "nothing was compared"),
]


@pytest.mark.parametrize(("extension", "text", "cause"), REFUSED, ids=lambda part: part[:20])
def test_text_that_is_ambiguous_damaged_or_empty_is_undecided(lockstep, extension, text, cause):
    name = lockstep.write(f"data.{extension}", text).name
    message = lockstep.text("diff", name, name, status=2)
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("reference", "candidate", "status", "note"),
    [
        ("a,b\n1.234,2\n", "a;b\n1,234;2\n", 0, "may separate thousands"),
        (TABLE, "Run 7\n" + TABLE, 0, "left out: Run 7"),
        ("a\né\n", "a\né\n".encode("latin-1"), 1, "line 2 is not UTF-8"),
        ("a\né\n", "a\ne\u0301\n", 1, "look-alike"),
    ],
)
def test_the_report_says_what_was_assumed(lockstep, reference, candidate, status, note):
    lockstep.write("a.csv", reference)
    lockstep.write("b.csv", candidate)
    assert note in lockstep.text("diff", "a.csv", "b.csv", status=status)


def notes(check):
    return str(check["notes"])


def warnings(check):
    return str(check["warnings"])


@pytest.mark.parametrize(
    ("reference", "candidate"),
    [
        ('loss\n1.0\n""\n2.0\n', 'loss\n1.0\n2.0\n""\n'),
        ("1.0\r\n\r\n2.0\r\n", "1.0\r\n2.0\r\n\r\n"),
        ("a,b\n1,2\n,\n3,4\n", "a,b\n1,2\n3,4\n,\n"),
    ],
)
def test_empty_rows_that_moved_may_be_missing_values(lockstep, reference, candidate):
    lockstep.write("a.csv", reference)
    lockstep.write("b.csv", candidate)
    assert "where their empty rows stand" in lockstep.text("diff", "a.csv", "b.csv", status=2)
    assert "empty rows" not in lockstep.text("diff", "a.csv", "a.csv", status=0)


def test_blank_lines_that_hold_no_row_are_never_missing_values(lockstep):
    compare(lockstep, ("csv", "a,b\n1,2\n\n3,4\n"), ("csv", "a,b\n1,2\n3,4\n\n"), status=0)
    quoted = 'text\n"a\n\nb"\nc\n'
    compare(lockstep, ("csv", quoted), ("csv", quoted + "\n"), status=0)


def test_the_other_side_tells_whether_an_empty_row_is_a_missing_value(lockstep):
    table = ("csv", 'loss\n1.0\n""\n2.0\n\n')
    assert "are missing values" in notes(
        compare(lockstep, np.array([1, np.nan, 2]), table, status=0)
    )
    assert "are spacing" in warnings(compare(lockstep, np.array([1.0, 2]), table, status=0))
    check = compare(lockstep, np.array([1, 2, np.nan]), table, status=1)
    assert findings(check) == [("value", "")]


def test_a_numbered_first_row_is_not_dropped_but_explained(lockstep):
    check = compare(lockstep, MATRIX, ("csv", "0,1,2\n1,2.5,0.1\n4,5,-6\n"), status=1)
    assert "header=False" in notes(check)


def test_an_integer_in_text_is_not_rounded_for_an_exact_comparison(lockstep):
    stored = np.array([2**24, 0.1], "f4")
    compare(lockstep, ("json", "[16777216, 0.1]"), stored, "--exact", status=0)
    compare(lockstep, ("json", "[16777217, 0.1]"), stored, status=0)
    check = compare(lockstep, ("json", "[16777217, 0.1]"), stored, "--exact", status=1)
    assert findings(check) == [("value", "[0]")]


@pytest.mark.parametrize("text", ["lr: 1.0\n", "lr: 1.0 ", "l: 1\nn: 3.5\n\n"])
def test_raw_does_not_apply_to_text(lockstep, text):
    sides = ("yaml", text), ("yaml", text.replace("l", "m"))
    assert "--raw does not apply" in notes(compare(lockstep, *sides, "--raw", "f32", status=1))


def test_raw_applies_to_a_dump_that_is_printable_by_chance(lockstep):
    compare(lockstep, ("out", "A A?"), ("out", "B A?"), "--raw", "f32", status=0)
    compare(lockstep, ("bin", "A A?A\nA?"), ("bin", "B A?A\nA?"), "--raw", "f32", status=0)


def test_a_pass_below_the_default_atol_has_a_warning(lockstep):
    tiny = {"w": MATRIX, "grad": MATRIX * np.float32(1e-9), "zero": MATRIX * 0}
    lost = {**tiny, "w": np.nextafter(MATRIX, 9, dtype="f4"), "grad": MATRIX * 0}
    check = compare(lockstep, tiny, lost, status=0)
    assert '["grad"] passes only because' in warnings(check)
    compare(lockstep, tiny, lost, "--atol", 0, status=1)
    assert "atol" not in warnings(compare(lockstep, tiny, lost, "--atol", 1e-8, status=0))
    assert "atol" not in warnings(compare(lockstep, tiny, tiny, status=0))
    dumps = [("bin", np.array(integers, "i4").tobytes()) for integers in ([1, 2], [9, 8])]
    assert "--raw names a float" in warnings(compare(lockstep, *dumps, "--raw", "f32", status=0))


def test_empty_files_in_folders_are_skipped_if_something_else_is_compared(lockstep):
    for folder in "ab":
        lockstep.write(f"{folder}/stderr.log", "")
        lockstep.write(f"{folder}/tokens.json", "{}")
    lockstep.run("diff", "a", "b", status=2)
    for folder in "ab":
        lockstep.write(f"{folder}/w.json", "[1]")
    checks = lockstep.report("diff", "a", "b", status=0)["checks"]
    assert [check["verdict"] for check in checks] == ["skipped", "skipped", "pass"]
    lockstep.write("b/stderr.log", "warning")
    lockstep.run("diff", "a", "b", status=1)


def test_a_mismatch_of_dtypes_names_the_option(lockstep):
    (found,) = compare(lockstep, MATRIX, MATRIX.astype("f8"), status=1)["mismatches"]
    assert "--any-dtype" in found["message"]


def test_a_number_that_differs_in_a_log_comes_with_its_line(lockstep):
    sides = ("log", "start\n\n10:00:01 loss 1.5\n"), ("log", "start\n11:00:01 loss 1.5\n")
    said = notes(compare(lockstep, *sides, status=1))
    assert "10:00:01 loss 1.5" in said
    assert "11:00:01 loss 1.5" in said


@pytest.mark.parametrize(
    ("reference", "candidate"),
    [
        ("[007]\n", "[7]\n"),
        ("x 1.0\n", "x 1.00\n"),
        ("x 1\n", "x 1.0\n"),
        ("x nan\n", "x -nan\n"),
        ("a b\n", "a  b\n"),
        ("a\n", "a \n"),
        ("a\nb\n", "a\n\nb\n"),
        ("a\n", "a"),
    ],
)
def test_spelling_and_spacing_in_a_log_count_only_when_exact(lockstep, reference, candidate):
    compare(lockstep, ("log", reference), ("log", candidate), status=0)
    compare(lockstep, ("log", reference), ("log", candidate), "--exact", status=1)


def test_an_exact_log_may_differ_in_bom_line_ends_and_excepted_places(lockstep):
    reference = ("log", "n 007\n\ntook  9.5 loss 1.0\n")
    candidate = ("log", "\ufeffn 007\r\n\r\ntook 10.5 loss 1.00\r\n")
    exceptions = ["--ignore", "took", "--tol", "loss:rtol=1e-3"]
    compare(lockstep, reference, candidate, "--exact", *exceptions, status=0)


@pytest.mark.parametrize(
    "sums", [("0e123456", "0e654321"), ("1234567E1", "1234568E1"), ("00000000", "0d000012")]
)
def test_checksums_that_read_as_close_numbers_differ(lockstep, sums):
    reference, candidate = (("log", f"crc {digits}\n") for digits in sums)
    assert findings(compare(lockstep, reference, candidate, status=1)) == [("value", "line 1.crc")]
    compare(lockstep, reference, reference, status=0)


def test_a_tolerance_is_said_not_to_apply_to_integers(lockstep):
    left, right = {"q": np.int8([1, 2])}, {"q": np.int8([1, 3])}
    assert "save one side as floats" in notes(compare(lockstep, left, right, "--atol", 1, status=1))
    compare(lockstep, {"q": np.float32([1, 2])}, right, "--atol", 1, "--any-dtype", status=0)

"""Tables and JSON are compared in a small multiple of their size."""

import resource

import pytest

SIZE = 4 << 20
# Beside the data: the program itself, and room that growing buffers reserve but never touch.
LIMIT = 2 * SIZE * 4 + (16 << 20)
SHAPES = {
    "rows.csv": ("", "1,0,3,4\n", "1,0,3,%s"),
    "columns.csv": ("a,b\n", "x,0.5\n", "x,%s"),
    "numbers.json": ("[", "1,", "%s]"),
    "records.jsonl": ("", '{"a":1}\n', '{"a":%s}'),
}


@pytest.mark.parametrize("name", SHAPES)
def test_the_last_value_of_a_large_text_is_reached_in_little_memory(lockstep, name):
    if lockstep.sanitized:
        pytest.skip("the sanitizer reserves far more memory than the limit")

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (LIMIT, LIMIT))

    head, unit, tail = SHAPES[name]
    for last in "12":
        lockstep.write(last + name, head + unit * (SIZE // len(unit)) + tail % last)
    lockstep.run("diff", "1" + name, "2" + name, status=1, preexec_fn=limit_memory)


@pytest.mark.parametrize(
    ("numbers", "kind"),
    [
        ("-99, 99", "long"),
        ("-9999, 128", "long"),
        ("-999999999, 32768", "long"),
        ("1, -999999999999999999", "long"),
        ("1, 9223372036854775807", "long"),
        ("1.0, 9007199254740993", "long"),
        ("3, 0.1", "double"),
    ],
)
def test_recorded_numbers_reach_a_function_exactly(lockstep, numbers, kind):
    lockstep.write(
        "k.c",
        f"int f(const {kind} x[2]) {{ return 0; }}\n"
        f"int g(const {kind} x[2]) {{ {kind} y[] = {{{numbers}}}; return *x == *y && x[1] == y[1]; }}",
    )
    lockstep.write("x.jsonl", f'{{"x": [5, 6]}}\n{{"x": [{numbers}]}}\n')
    options = "--ref", "k.c:f", "--cand", "k.c:g", "--input", "x.jsonl", "--cases", 50
    assert "x.jsonl" in lockstep.check(*options, status=1)["recorded"]

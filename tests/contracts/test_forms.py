"""Contracts hold in every form of check."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"


def directive(name):
    """The kernel's source without its directive, and the words of that."""
    text = (KERNELS / f"{name}.c").read_text().replace("\\\n//", "")
    line = re.match(r"// lockstep:(.*)\n", text)
    return text[line.end() :], shlex.split(line[1])


def copied(lockstep, name):
    source, words = directive(name)
    lockstep.write("k.c", source)
    return words[1], words[3], words[4:]


@pytest.mark.parametrize("name", ["stream", "window", "planes", "half_fields"])
def test_a_golden_keeps_the_contract(lockstep, name):
    reference, candidate, args = copied(lockstep, name)
    lockstep.run(
        "check", "k.c", "--ref", reference, *args, "--cases", 100, "--record", "g", status=0
    )
    again = ["k.c", "--ref", "golden:g", "--cand", candidate]
    lockstep.check(*again, status=0)
    lockstep.check(*again, "-D", "FAULT", status=1)


def test_align_holds_for_every_buffer_and_no_more_is_given(lockstep):
    lockstep.write(
        "k.c",
        "#include <stdint.h>\n"
        "int zero(const char *a, char **rows) { return 0; }\n"
        "int rest(const char *a, char **rows) { return ((uintptr_t)a | (uintptr_t)*rows) % BY; }\n",
    )
    words = ["k.c", "--ref", "zero", "--cand", "rest", "--arg", "a[3]", "--arg", "rows[2][5]"]
    words += ["--cases", 20, "--align", 32]
    lockstep.check(*words, "-D", "BY=32", "--record", "g", status=0)
    lockstep.check("k.c", "--ref", "golden:g", "--cand", "rest", "-D", "BY=32", status=0)
    lockstep.check(*words, "-D", "BY=64", status=1)
    assert "power of 2" in lockstep.text("check", *words[:-1], 24, "-D", "BY=1", status=2)


def test_an_input_leaves_out_what_follows_from_the_contract(lockstep):
    stream = {"next_in": [0] * 7, "avail_in": 7, "avail_out": 3, "keep": "odd"}
    lockstep.write("in.json", json.dumps({"s": stream}))
    words = [KERNELS / "stream.c", "--input", "in.json", "--cases", 20]
    assert "used 0" not in lockstep.text("check", *words, status=0)
    lockstep.write("in.json", json.dumps({"s": {**stream, "next_in": [0]}}))
    assert "s.next_in has the shape [1]" in lockstep.text("check", *words, status=2)


def test_an_input_gives_a_size_that_is_passed_by_address(lockstep):
    lockstep.write("in.json", '{"x": [1, 2, 3]}')
    words = [KERNELS / "size_by_address.c", "--input", "in.json", "--cases", 20]
    assert "used 0" not in lockstep.text("check", *words, status=0)


@pytest.mark.parametrize("name", ["stream", "window", "planes"])
def test_a_contract_holds_while_it_is_timed(lockstep, name):
    assert "times the reference" in lockstep.text(
        "check", KERNELS / f"{name}.c", "--cases", 20, "--bench", status=0
    )


PYTHON = {
    "stride": """
def ref(dst, src):
    dst[...] = (dst.astype(int) + src + 1) // 2
""",
    "row_pointers": """
def ref(rows):
    return (rows[0::2].astype(int) + rows[1::2] + 1) // 2
""",
    "struct_pointer": """
def ref(img):
    img.pixels[:] = img.pixels.reshape(img.h, img.w)[:, ::-1].flatten()
""",
    "valid_result": """
def ref(dst, src, least):
    kept = src[src >= least]
    dst[: len(kept)] = kept
    return len(kept)
""",
    "function_pointer": """
def by_priority(a, b):
    return a >> 4 > b >> 4

def ref(items, less):
    items[:] = sorted(items, key=lambda item: sum(less(other, item) for other in range(0, 256, 16)))
""",
}


@pytest.mark.parametrize("name", PYTHON)
def test_python_gets_the_values(lockstep, name):
    _, candidate, args = copied(lockstep, name)
    lockstep.write("model.py", PYTHON[name])
    words = ["k.c", "--ref", "py:model.py:ref", "--cand", candidate, *args, "--cases", 60]
    words += ["--python", sys.executable]
    lockstep.check(*words, status=0)
    lockstep.check(*words, "-D", "FAULT", "--shrink-time", 0.2, status=1)


def test_gradients_lie_as_their_buffers_do(lockstep):
    lockstep.write(
        "k.c",
        """
#define EACH for (int r = 0; r < h; r++) for (int c = 0; c < w; c++)
void square(float *y, const float *x, int h, int w, int pitch) {
    EACH y[r * pitch + c] = x[r * pitch + c - 1] * x[r * pitch + c - 1];
}
void back(float *dx, const float *dy, const float *x, const float *y, int h, int w, int pitch) {
    EACH dx[r * pitch + c - 1] = FACTOR * (y[r * pitch + c] >= 0) * x[r * pitch + c - 1] * dy[r * pitch + c];
}
""",
    )
    words = ["k.c", "--fn", "square", "--backward", "back", "--cases", 40]
    for arg in ["h=1..3", "w=1..4", "out y[h][w] stride pitch", "x[h][w]=-2..2 stride pitch at 1"]:
        words += ["--arg", arg]
    lockstep.check(*words, "-D", "FACTOR=2", status=0)
    assert lockstep.check(*words, "-D", "FACTOR=3", status=1)["mismatches"][0]["kind"] == "gradient"


def test_the_padding_of_an_input_may_not_be_written(lockstep):
    lockstep.write(
        "k.c",
        "int ref(char *x, int n) { return n; }\nint cand(char *x, int n) { x[n + 1] = 1; return n; }\n",
    )
    words = ["check", "k.c", "--ref", "ref", "--cand", "cand", "--cases", 20, "--arg"]
    lockstep.run(*words, "inout x[n] pad 2", status=0)
    assert "wrote x[1], in the padding of an input" in lockstep.text(
        *words, "in x[n] pad 2", status=1
    )


def test_a_function_that_a_side_lacks_is_named(lockstep):
    text = lockstep.text("check", KERNELS / "function_pointer.c", "--arg", "less=&by_age", status=2)
    assert "&by_age, but this side has no such function" in text


def test_a_shard_may_not_break_a_contract(lockstep):
    text = lockstep.text("check", KERNELS / "valid_result.c", "--split", "n=2", status=2)
    assert "`valid` would give each shard a count of its own" in text


def test_a_reference_that_uses_its_padding_is_not_held_against_the_candidate(lockstep):
    lockstep.write("k.c", "int last(const char *x, int n) { return x[n]; }\n")
    text = lockstep.text("check", "k.c", "--fn", "last", "--arg", "x[n] pad 1", status=2)
    assert "the reference last lets padding" in text


def test_a_pointer_that_a_function_hands_back_is_compared_as_a_place(lockstep):
    lockstep.write(
        "k.c",
        "void ref(const char *s, const char **end) { *end = s + !!*s; }\n"
        "void cand(const char *s, const char **end) { *end = s + (*s TEST 0); }\n",
    )
    words = ["check", "k.c", "--ref", "ref", "--cand", "cand", "--arg", "end[1][0]"]
    lockstep.run(*words, "-D", "TEST=!=", "--cases", 50, status=0)
    assert '"&s[1]"' in lockstep.text(*words, "-D", "TEST=== 0 &&", status=1)

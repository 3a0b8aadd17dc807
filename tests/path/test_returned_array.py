"""A returned pointer that is given a length is compared by what it points to."""

import pytest

RAMPS = """#include <stdlib.h>
static float *ramp_to(int steps, int filled) {
    float *y = steps == 3 ? NULL : calloc(steps + 1, sizeof *y);
    for (int i = 0; y && i < filled; i++) y[i] = i;
    return y;
}
float *ramp(int steps) { return ramp_to(steps, steps); }
float *ramp_short(int steps) { return ramp_to(steps, steps > 8 ? steps - 1 : steps); }
int plain(int steps) { return steps; }
"""


def test_a_wrong_element_behind_the_pointer_is_found(lockstep):
    lockstep.write("k.c", RAMPS)
    sides = ("--ref", "ramp", "--cand", "ramp_short")
    check = lockstep.check("k.c", *sides, "--arg", "result[steps]", status=1)
    assert check["input"] == {"steps": 9}
    assert [(each["at"], each["index"]) for each in check["mismatches"]] == [("result", [8])]


def test_equal_elements_and_null_pass(lockstep):
    lockstep.write("k.c", RAMPS)
    check = lockstep.check("k.c", "--fn", "ramp", "--arg", "result[steps]", status=0)
    assert check["compared"] > check["cases"]


@pytest.mark.parametrize(
    ("function", "arg", "message"),
    [
        ("plain", "result[steps]", "pointer to numbers"),
        ("ramp", "result[2][2]", "one length"),
        ("ramp", "result[2]=0..1", "one length"),
        ("ramp", "result[steps-1]", "has no length for some arguments"),
    ],
)
def test_a_length_that_cannot_serve_is_refused(lockstep, function, arg, message):
    lockstep.write("k.c", RAMPS)
    assert message in lockstep.check("k.c", "--fn", function, "--arg", arg, status=2)["summary"]

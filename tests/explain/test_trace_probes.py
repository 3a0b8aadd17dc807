"""`lockstep check --trace` on C kernels with probes."""

import subprocess

import pytest

NETWORK = "examples/trace/kernels/network.c"
NODES = [f"{layer}#{block}" for block in range(1, 5) for layer in ("norm", "dense", "gate")]

STEPS = """
#include <lockstep/probe.h>
#include <stdint.h>
#define STEP(name, body) do { \\
    LS_PROBE_BEGIN(name); LS_PROBE_INPUT(x, f32, n); \\
    for (int i = 0; i < n; i++) { body; } \\
    LS_PROBE_OUTPUT(x, f32, n); LS_PROBE_END(name); } while (0)
#define SCALE STEP("scale", x[i] *= 3)
#define SHIFT STEP("shift", x[i] += 1)
"""


def trace(lockstep, reference, candidate, *options, status=1):
    lockstep.write(
        "k.c",
        f"{STEPS}void ref(float *x, int n) {{ {reference}; }}\n"
        f"void cand(float *x, int n) {{\n{candidate};\n}}\n",
    )
    sides = ("--ref", "ref", "--cand", "cand", "--arg", "x=1..2", "--arg", "n=1..8")
    return lockstep.check("k.c", *sides, "--trace", *options, status=status)


def note(check):
    (text,) = (line["text"] for line in check["notes"] if line["label"] == "trace")
    return text


def states(check):
    return {node["name"]: node["state"] for node in check["graph"]["nodes"]}


@pytest.mark.parametrize("call", range(1, 13))
def test_a_fault_in_any_call_of_the_network_is_named_as_that_node(lockstep, call):
    check = lockstep.check(lockstep.root / NETWORK, "--trace", f"-DFAULT={call}", status=1)
    assert check["trace"]["culprit"] == NODES[call - 1], note(check)
    assert [name for name, state in states(check).items() if state == "culprit"] == [
        NODES[call - 1]
    ]


def test_a_small_fault_is_placed_behind_layers_that_round_differently(lockstep):
    options = ("-DFAULT=11", "-DFAULT_SIZE=1e-4", "--arg", "n=24..48", "--shrink-time", "0")
    check = lockstep.check(lockstep.root / NETWORK, "--trace", *options, status=1)
    assert check["trace"]["culprit"] == "dense#4", note(check)


@pytest.mark.parametrize(("fault", "status"), [(0, 0), (5, 1)])
def test_dot_alone_traces_and_graphviz_draws_it(lockstep, fault, status):
    drawing = lockstep.run(
        "check", lockstep.root / NETWORK, f"-DFAULT={fault}", "--dot", "-", status=status
    ).stdout
    svg = subprocess.run(
        ["dot", "-Tsvg"], input=drawing, capture_output=True, text=True, check=True
    )
    assert all(node in svg.stdout for node in NODES)
    assert "->" in drawing
    marked = [line for line in drawing.splitlines() if "culprit" in line]
    assert ["dense#2" in line for line in marked] == [True] * status


@pytest.mark.parametrize(
    "fused",
    [
        'STEP("both", x[i] = x[i] * 3 + 1)',
        'STEP("scale", x[i] = x[i] * 3 + 1)',
        'STEP("shift", x[i] = x[i] * 3 + 1)',
    ],
)
def test_steps_that_are_fused_away_are_not_blamed(lockstep, fused):
    check = trace(
        lockstep, "SCALE; SHIFT; SCALE; SHIFT", f'{fused}; SCALE; STEP("shift", x[i] += 2)'
    )
    assert check["trace"]["culprit"] == "shift#2", note(check)
    assert "reference-only" in states(check).values()


def test_a_faulty_fused_step_is_named(lockstep):
    last = 'STEP("last", x[i] /= 2)'
    check = trace(lockstep, f"SCALE; SHIFT; {last}", f'STEP("both", x[i] = x[i] * 3 + 2); {last}')
    assert check["trace"]["culprit"] == "both#1"


def test_a_fault_between_steps_is_not_laid_on_the_next(lockstep):
    check = trace(lockstep, "SCALE; SHIFT", "SCALE; x[0] += 1; SHIFT")
    assert check["trace"]["culprit"] is None
    assert "the inputs of shift#1 differ already" in note(check)


def test_a_fault_after_the_last_step_blames_none(lockstep):
    check = trace(lockstep, "SCALE", "SCALE; x[0] += 1")
    assert check["trace"]["culprit"] is None
    assert "the cause lies elsewhere" in note(check)


@pytest.mark.parametrize(("options", "culprit"), [((), "scale#1"), (("--rtol", "1e-2"), "shift#1")])
def test_a_step_within_the_given_tolerance_agrees(lockstep, options, culprit):
    candidate = 'STEP("scale", x[i] *= 3.001f); STEP("shift", x[i] += 2)'
    check = trace(lockstep, "SCALE; SHIFT", candidate, *options)
    assert check["trace"]["culprit"] == culprit


def test_exact_names_the_first_step_that_rounds_differently(lockstep):
    check = trace(
        lockstep,
        'SHIFT; STEP("divide", x[i] /= 3); SCALE',
        'SHIFT; STEP("divide", x[i] *= 1.0f / 3); SCALE',
        "--exact",
    )
    assert check["trace"]["culprit"] == "divide#1"


def test_a_crash_is_placed_in_the_step_that_never_ended(lockstep):
    check = trace(lockstep, "SCALE; SHIFT", 'SCALE; STEP("shift", x[i + 1] += 1)')
    assert check["trace"]["culprit"] == "shift#1"
    assert "within shift#1, the candidate" in note(check)


def test_a_fault_that_needs_unaligned_buffers_is_placed(lockstep):
    faulty = 'STEP("shift", x[i] += 1 + ((uintptr_t)x % 16 != 0))'
    check = trace(lockstep, "SCALE; SHIFT", f"SCALE; {faulty}", "--arg", "n=4")
    assert check["trace"]["culprit"] == "shift#1"


def test_a_fault_that_needs_earlier_calls_is_placed(lockstep):
    candidate = 'static int calls; SCALE; calls++; STEP("shift", x[i] += 1 + (calls == 3))'
    check = trace(lockstep, "SCALE; SHIFT", candidate)
    assert check["earlier_calls"] == 2
    assert check["trace"]["culprit"] == "shift#1"


def test_it_says_when_tracing_makes_the_mismatch_vanish(lockstep):
    check = trace(lockstep, "SCALE", "SCALE;\n#ifndef LS_TRACE\nx[0] += 1;\n#endif\n")
    assert check["trace"]["vanished"]
    assert "vanishes" in note(check)


def test_it_says_when_a_side_has_no_steps(lockstep):
    assert "the candidate recorded no steps" in note(trace(lockstep, "SCALE", "x[0] = (float)n"))


def test_it_says_when_probes_are_unbalanced(lockstep):
    check = trace(lockstep, "SCALE", 'LS_PROBE_END("early"); STEP("scale", x[i] *= 4)')
    assert check["trace"]["culprit"] == "scale#1"
    assert "the candidate's trace ends early, which had not begun" in note(check)


def test_a_trace_that_cannot_be_built_leaves_the_mismatch(lockstep):
    check = trace(lockstep, "SCALE", "SHIFT;\n#ifdef LS_TRACE\n#error broken\n#endif\n")
    assert "cannot trace" in note(check)


KERNEL = """
#include <lockstep/probe.h>
static const char name[] = "step";
static int evaluated;
int main(int count, char **words) {
    const float only_probed[2] = {1, 2};
    LS_PROBE_BEGIN(name);
    LS_PROBE_INPUT(only_probed, f32, ++evaluated);
    LS_PROBE_OUTPUT(words[0], bool, count);
    LS_PROBE_END(name);
    return evaluated;
}
"""


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "clang -std=c99", "g++ -x c++"])
@pytest.mark.parametrize("defines", [[], ["-DLS_TRACE"]])
def test_probes_need_no_library_and_raise_no_warning(lockstep, compiler, defines):
    source = lockstep.write("kernel.c", KERNEL)
    program = lockstep.folder / "kernel"
    warnings = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror"]
    command = [*compiler.split(), *warnings, *defines, "-I", lockstep.root / "include"]
    subprocess.run([*command, source, "-o", program], check=True)
    assert subprocess.run([program], check=False).returncode == 0
    assert (b"lockstep_probe" in program.read_bytes()) == bool(defines)

"""Sequences of calls on an object, in every form that a check takes."""

import json
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"
SEQUENCE, STREAM = KERNELS / "sequence.c", KERNELS / "oneshot_stream.c"
A, B = "a_init,a_update+,a_final", "b_init,b_update+,b_final"
FEW = ["--cases", 100]
MODEL = """
class Sum:
    def __init__(self, seed):
        self.total, self.count = int(seed), 0

    def update(self, data):
        for byte in data.tolist():
            self.total += byte << (0 if self.count % 2 else 8)
            self.count += 1

    def final(self):
        while self.total >> 16:
            self.total = (self.total & 0xFFFF) + (self.total >> 16)
        return ~self.total & 0xFFFF

def at_once(data, seed):
    state = Sum(seed)
    state.update(data)
    return state.final()
"""


def steps(check):
    return [next(iter(turn.items())) for turn in check["input"]["steps"]]


@pytest.mark.parametrize("file", sorted(KERNELS.glob("*.c")), ids=lambda file: file.stem)
def test_a_kernel_passes_and_its_fault_is_caught_and_replays(lockstep, file):
    assert lockstep.check(file, "--cases", 300, status=0)["warnings"] == []
    found = lockstep.check(file, "-D", "FAULT", "--cases", 1000, status=1)
    replayed = lockstep.check(file, "-D", "FAULT", "--replay", found["saved"], status=1)
    assert replayed["input"] == found["input"]
    lockstep.check(file, "--replay", found["saved"], status=0)


def test_a_failure_is_shrunk_to_the_fewest_calls_and_listed(lockstep):
    found = lockstep.check(SEQUENCE, "-D", "FAULT", status=1)
    assert found["input_text"].splitlines() == [
        "#1 a_init(seed = 0)",
        "#2 a_update(n = 1, data = [0])",
        "#3 a_update(n = 1, data = [1])",
        "#4 a_final()",
    ]
    assert found["mismatches"][0]["at"] == "result[a_final]"


def test_neighbouring_steps_interleave_and_a_long_run_shrinks(lockstep):
    names = [
        name for name, _ in steps(lockstep.check(KERNELS / "queue.c", "-D", "FAULT", status=1))
    ]
    assert names.count("list_push") <= 18
    assert "list_push" in names[names.index("list_pop") :]


def test_a_buffer_that_the_first_step_keeps_is_compared_at_the_end(lockstep):
    example = lockstep.root / "examples/codec/kernels/stream.c"
    found = lockstep.check(example, "--filter", "bits", "-D", "FAULT", status=1)
    assert found["mismatches"][0]["at"] == "packet[bits_open]"


def test_joined_outputs_have_the_names_of_the_single_function(lockstep):
    found = lockstep.check(KERNELS / "filter_pieces.c", "-D", "FAULT", status=1)
    assert found["mismatches"][0]["at"] == "y"
    assert [arguments.get("n") for _, arguments in steps(found)] == [None, 1, 2, 1]


@pytest.mark.parametrize(
    "body, kind, words",
    [
        ("s->sum += x[n];", "out-of-bounds", "read x[0], past its 0 elements, in call 2 (b_add)"),
        ("s[-1].sum = x != 0;", "out-of-bounds", "of its object"),
        ("if (n) *(int *)x = 7;", "side-effect", ""),
    ],
)
def test_guards_watch_each_call_and_the_object(lockstep, body, kind, words):
    lockstep.write(
        "k.c",
        "typedef struct { int sum; } state;\nvoid init(state *s) { s->sum = 0; }\n"
        "void a_add(state *s, const int *x, int n) {}\nint total(state *s) { return 0; }\n"
        f"void b_add(state *s, const int *x, int n) {{ {body} }}\n",
    )
    sides = ["--ref", "init,a_add+,total", "--cand", "init,b_add+,total"]
    first = lockstep.check("k.c", *sides, status=1)["mismatches"][0]
    assert first["kind"] == kind
    assert words in first["message"]


@pytest.mark.default_effort
@pytest.mark.parametrize(
    "reference, fault, stage",
    [
        ("init,add+,total", "n >= 4 && *(const unsigned *)x == 0x46464952", "guided"),
        ("at_once", "n >= 4 && *(const unsigned *)x == 0x46464952", "guided"),
        ("at_once", "n > 3000", "ladder"),
    ],
)
def test_the_deep_search_reaches_into_a_step(lockstep, reference, fault, stage):
    lockstep.write(
        "k.c",
        "typedef struct { int sum; } state;\nvoid init(state *s) { s->sum = 0; }\n"
        "int at_once(const int *x, int n) { int sum = 0; while (n--) sum ^= x[n]; return sum; }\n"
        "void add(state *s, const int *x, int n) { s->sum ^= at_once(x, n); }\n"
        "int total(state *s) { return s->sum; }\n"
        f"void b_add(state *s, const int *x, int n) {{ add(s, x, n); s->sum ^= {fault}; }}\n",
    )
    sides = ["--ref", reference, "--cand", "init,b_add+,total", "--shrink-time", 0]
    assert stage in lockstep.check("k.c", *sides, status=1)["summary"]


@pytest.mark.parametrize("weight, status", [("2,1", 0), ("3,1", 1)])
def test_steps_may_be_cxx_templates_that_a_setup_serves(lockstep, weight, status):
    lockstep.write(
        "sum.c", "int sum(const char *x, int n) { return n ? *x + sum(x + 1, n - 1) : 0; }\n"
    )
    lockstep.write(
        "k.cpp",
        "namespace ns { int one; void boot() { one = 1; } struct S { int sum; };\n"
        "void init(S &s) { s.sum = 0; } int total(const S &s) { return s.sum; }\n"
        "template <int A, int B> void add(S &s, const char *x, int n) {\n"
        "  while (n--) s.sum += x[n] * one * (A - B); } }\n",
    )
    sides = ["--ref", "sum.c:sum", "--cand", f"k.cpp:ns::init,ns::add<{weight}>+,ns::total"]
    lockstep.check(*sides, "--setup", "ns::boot", "--arg", "n=0..9", *FEW, status=status)


def test_a_recording_of_a_sequence_stands_in_for_it(lockstep):
    file = KERNELS / "handle.c"
    lockstep.check(file, "--record", "gold", *FEW, status=0)
    lockstep.check(file, "--ref", "golden:gold", status=0)
    lockstep.check(file, "--ref", "golden:gold", "-D", "FAULT", status=1)


def test_recorded_inputs_list_calls_or_name_arguments(lockstep):
    pieces = [{"a_update": {"data": [0]}}, {"a_update": {"data": [77]}}]
    turns = [{"a_init": {"seed": 1}}, *pieces, {"a_final": {}}]
    lockstep.write("listed.json", json.dumps({"steps": turns}))
    lockstep.write("named.json", json.dumps({"seed": 1, "data": [0, 77]}))
    lockstep.write("disordered.json", json.dumps({"steps": turns[::-1]}))
    only = [SEQUENCE, "-D", "FAULT", "--mix", "constant:2", "--input"]
    assert lockstep.check(*only, "named.json", status=0)["cases"] == 1
    assert "out of the steps' order" in lockstep.text("check", *only, "disordered.json", status=2)
    lockstep.check(*only, "listed.json", status=1)


@pytest.mark.parametrize("reference", ["Sum,Sum.update+,Sum.final", "at_once"])
def test_python_is_a_sequence_or_the_single_function(lockstep, reference):
    lockstep.write("model.py", MODEL)
    sides = ["--ref", f"py:model.py:{reference}", "--cand", f"{SEQUENCE}:{B}"]
    options = [
        *sides,
        "--python",
        "/usr/bin/python3",
        "--arg",
        "n=0..9",
        "--arg",
        "seed=0..999",
        *FEW,
    ]
    lockstep.check(*options, status=0)
    lockstep.check(*options, "-D", "FAULT", status=1)


@pytest.mark.parametrize("flags, status", [([], 0), (["-DFAULT"], 1)])
@pytest.mark.parametrize("name, product", [("libsum.so", "-shared"), ("sum.o", "-c")])
def test_a_library_is_a_sequence(lockstep, name, product, flags, status):
    library = lockstep.folder / name
    subprocess.run(["cc", product, "-fPIC", *flags, SEQUENCE, "-o", library], check=True)
    sides = ["--ref", f"{SEQUENCE}:{A}", "--cand", f"{library}:{B}"]
    lockstep.check(*sides, "--arg", "seed=0..65535", *FEW, status=status)


@pytest.mark.parametrize("file", [SEQUENCE, STREAM], ids=lambda file: file.stem)
def test_sequences_are_timed(lockstep, file):
    timings = lockstep.check(file, "--bench", *FEW, status=0)["bench"]["timings"]
    assert len(timings) == 3
    assert timings[-1]["sizes"]["calls"] == 10


def test_the_single_function_is_screened_for_undefined_behaviour(lockstep):
    lockstep.check(STREAM, "--skip-undefined", "-D", "FAULT", *FEW, status=1)


def test_bisect_names_the_flag_that_breaks_a_step(lockstep):
    compilers = ["--ref-cc", "cc -O0", "--cand-cc", "cc -O1 -DFAULT"]
    text = lockstep.text("bisect", SEQUENCE, "--fn", B, *compilers, *FEW, status=1)
    assert "-DFAULT" in text.split("b_final()")[1]
    assert "b_update" in text.split("b_final()")[1]


@pytest.mark.no_sanitize
@pytest.mark.parametrize("file", [KERNELS / "handle.c", STREAM], ids=lambda file: file.stem)
def test_an_emitted_test_fails_until_the_fault_is_gone(lockstep, file):
    faulty = lockstep.write("k.c", file.read_text().replace("#ifdef FAULT", "#if 1"))
    lockstep.run("check", "k.c", "--emit-test", "t.c", status=1)
    links = [f"-L{lockstep.build}", f"-Wl,-rpath,{lockstep.build}", "-llockstep", "-lcriterion"]
    build = ["cc", f"-I{lockstep.root}/include", "t.c", *links, "-o", "t"]
    subprocess.run(build, cwd=lockstep.folder, check=True)
    done = subprocess.run(["./t"], cwd=lockstep.folder, capture_output=True, text=True, check=False)
    assert "differs from" in done.stderr
    faulty.write_text(file.read_text())
    subprocess.run(["./t"], cwd=lockstep.folder, check=True)


@pytest.mark.parametrize(
    "file, words, message",
    [
        (SEQUENCE, ["--arg", "a_updat:n=1"], "there is no step a_updat; the steps are a_init,"),
        (SEQUENCE, ["--arg", "s[1]"], "no step has a parameter s, and the object takes no --arg"),
        (SEQUENCE, ["--arg", "in a_update:data[n]"], "as in 'a_update:in data[n]'"),
        (SEQUENCE, ["--ref", A, "--cand", "b_init,b_final"], "each step needs a counterpart"),
        (SEQUENCE, ["--ref", A, "--cand", "b_init,b_update,b_final"], "give both a +"),
        (SEQUENCE, ["--ref", A, "--cand", "b_init+,b_final"], "it cannot repeat"),
        (SEQUENCE, ["--ref", A, "--cand", "b_init,,b_final"], "step 2 is not NAME or NAME+"),
        (
            KERNELS / "object_last.c",
            ["--fn", "a_init,a_update+,a_clear"],
            "a_clear has no parameter for the object that a_init makes",
        ),
        (SEQUENCE, ["--threads", 2], "leave out --threads"),
        (SEQUENCE, ["--backward", "b_final"], "has no backward pass"),
        (
            SEQUENCE,
            ["--prepare", "a_final"],
            "in one step, without the object, const aside: (unsigned int seed) or (",
        ),
        (SEQUENCE, ["--exhaustive"], "may be of any length"),
        (STREAM, ["--record", "gold"], "cannot be recorded against a sequence"),
        (STREAM, ["--ref", "hash_all", "--cand", "hash_init,hash_update+"], "which no step does"),
        (
            STREAM,
            ["--ref", "mix", "--cand", "hash_init,hash_final"],
            "no step has the parameter hash",
        ),
    ],
)
def test_what_cannot_work_says_why(lockstep, file, words, message):
    assert message in lockstep.check(file, *words, status=2)["summary"]

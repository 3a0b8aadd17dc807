"""Functions that are built for another machine, and run in an emulator."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"
PORTABLE = KERNELS / "portable.c"
SVE = "-O2 -march=armv8.2-a+sve"
SUM = "--ref", f"{PORTABLE}:sum", "--cand"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """Shared, so that each worker is built once."""
    return tmp_path_factory.mktemp("out")


@pytest.fixture
def on(out, needs_machine):
    """The options for a side on that machine."""
    shutil.rmtree(out / "failures", ignore_errors=True)

    def options(machine="aarch64", flags="-O2", cpu="", side="cand", driver="gcc"):
        needs_machine(machine)
        compiler = f"{machine}-linux-gnu-{driver} {flags}"
        return f"--{side}-cc", compiler, f"--{side}-run", f"qemu-{machine} {cpu}", "--out", out

    return options


def catches(lockstep, *words):
    """The report on the faulty build, once the sound one has passed."""
    lockstep.run("check", *words, status=0)
    return lockstep.text("check", *words, "-DFAULT", status=1)


@pytest.mark.parametrize("machine", ["aarch64", "riscv64"])
def test_fused_arithmetic_passes_and_a_fault_is_shrunk(lockstep, on, machine):
    assert "n = 9," in catches(lockstep, PORTABLE, "--fn", "dot", *on(machine))


@pytest.mark.no_sanitize
def test_the_reference_may_be_the_emulated_side(lockstep, on):
    assert "n = 9," in catches(lockstep, PORTABLE, "--fn", "dot", *on(side="ref"))


def test_both_sides_get_the_same_chars(lockstep, on):
    assert "tag" in catches(lockstep, PORTABLE, "--fn", "swap_tag", "--arg", "it[1]", *on())


@pytest.mark.no_sanitize
def test_the_sign_of_a_nan_is_no_difference(lockstep, on):
    assert "nan" in catches(lockstep, PORTABLE, "--fn", "ratio", "--exact", *on())


@pytest.mark.no_sanitize
def test_flush_to_zero_is_watched(lockstep, on):
    assert "flush-to-zero from off to on" in catches(lockstep, PORTABLE, "--fn", "flush", *on())


def test_a_crash_is_told_without_the_emulators_words(lockstep, on):
    report = catches(lockstep, PORTABLE, "--fn", "stop", *on())
    assert "SIGABRT" in report
    assert "uncaught" not in report


@pytest.mark.no_sanitize
def test_the_runner_chooses_the_length_of_vectors(lockstep, on):
    words = *SUM, KERNELS / "sve.c:sum"
    short, long = (on(flags=SVE, cpu=f"-cpu max,sve-default-vector-length={n}") for n in (48, 256))
    lockstep.run("check", *words, "-DFAULT", *short, status=0)
    assert "n = 65," in catches(lockstep, *words, *long)


@pytest.mark.no_sanitize
def test_guards_see_a_vector_load(lockstep, on):
    report = lockstep.text("check", *SUM, KERNELS / "sve.c:sum_past_end", *on(flags=SVE), status=1)
    assert "read x[1], past its 1 element" in report


@pytest.mark.no_sanitize
def test_assembly_must_keep_to_the_calling_convention(lockstep, on):
    assert "did not restore d9" in catches(lockstep, *SUM, KERNELS / "sum_aarch64.S:sum_asm", *on())


def test_a_cxx_driver_finds_the_worker_in_the_cache(lockstep, on, out):
    if not shutil.which("aarch64-linux-gnu-g++"):
        pytest.skip("needs g++-aarch64-linux-gnu")
    lockstep.run("check", PORTABLE, "--fn", "stop", *on(), status=0)
    workers = {file: file.stat().st_ino for file in out.rglob("*.exe")}
    lockstep.write("k.cpp", "namespace k { int same(int x) { return x; } }\n")
    sides = "--ref", f"{PORTABLE}:stop", "--cand", "k.cpp:k::same"
    lockstep.run("check", *sides, *on(flags="-O1", driver="g++"), status=0)
    assert workers
    assert workers == {file: file.stat().st_ino for file in out.rglob("*.exe")}


@pytest.mark.no_sanitize
@pytest.mark.default_effort
@pytest.mark.parametrize("machine", ["aarch64", "riscv64"])
def test_guidance_follows_the_emulated_side(lockstep, on, machine):
    words = PORTABLE, "--fn", "rare", *on(machine)
    lines = PORTABLE.read_text().splitlines()
    unreached = lockstep.check(*words, status=0)["unreached"]
    assert all("No square" in lines[branch["line"] - 1] for branch in unreached)
    assert unreached
    assert f"x = {0xC0FFEE42}" in lockstep.text("check", *words, "-DFAULT", status=1)


@pytest.mark.no_sanitize
def test_every_input_can_be_tried(lockstep, on):
    words = PORTABLE, "--fn", "mix", "--exhaustive", *on()
    assert lockstep.check(*words, status=0)["exhaustive"]
    lockstep.run("check", *words, "-DFAULT", status=1)


def test_a_recording_from_one_machine_judges_another(lockstep, on):
    words = PORTABLE, "--fn", "swap_tag", "--arg", "it[1]"
    lockstep.run("check", *words, "--record", "golden", *on(side="ref"), status=0)
    lockstep.run("check", *words, "--ref", "golden:golden", status=0)
    catches(lockstep, *words, "--ref", "golden:golden", *on())


@pytest.mark.no_sanitize
def test_bisect_names_the_flag_and_the_function(lockstep, on):
    words = PORTABLE, "--fn", "is_nan", *on(flags="-O2 -ffinite-math-only")
    (found,) = lockstep.report("bisect", *words, status=1)["checks"]
    assert "-ffinite-math-only" in found["flags"]
    assert "is_nan" in str(found["functions"])


@pytest.mark.parametrize(
    ("machine", "cpu", "feature", "is_present"),
    [
        ("aarch64", "cortex-a53", "neon", True),
        ("aarch64", "cortex-a53", "dotprod", False),
        ("aarch64", "max", "sve2,i8mm,sse2", True),
        ("aarch64", "max,sve=off", "sve", False),
        ("riscv64", "rv64,v=true", "rvv", True),
        ("riscv64", "rv64,v=false", "rvv", False),
    ],
)
def test_requires_asks_the_emulated_cpu(lockstep, on, machine, cpu, feature, is_present):
    words = PORTABLE, "--fn", "stop", "-DFAULT", "--requires", feature
    target = on(machine, cpu=f"-cpu {cpu}")
    report = lockstep.text("check", *words, *target, status=1 if is_present else 2)
    assert report.startswith("FAIL" if is_present else "SKIP")


@pytest.mark.parametrize(
    ("compiler", "runner", "complaint"),
    [
        ("aarch64-linux-gnu-gcc", "", "cannot run without a runner"),
        ("aarch64-linux-gnu-gcc", "no-such-qemu", "there is no such program"),
        ("aarch64-linux-gnu-gcc", "qemu-aarch64 -L /nowhere", "did not start lockstep's worker"),
        ("aarch64-linux-gnu-gcc", "true", "did not start lockstep's worker"),
        ("cc", "qemu-aarch64", "This side is built for this machine"),
        ("aarch64-linux-gnu-gcc -mbig-endian", "qemu-aarch64_be", "byte order is big-endian"),
        ("cc -m32", "", "a pointer has 4 bytes"),
    ],
)
def test_what_cannot_run_is_refused(lockstep, on, compiler, runner, complaint):
    words = "--cand-cc", compiler, *(["--cand-run", runner] if runner else []), *on()[-2:]
    assert complaint in lockstep.text("check", PORTABLE, "--fn", "stop", *words, status=2)


def test_a_library_needs_the_compiler_and_runner_of_its_machine(lockstep, on):
    target = on()
    library = lockstep.folder / "libsum.so"
    build = "aarch64-linux-gnu-gcc", "-shared", KERNELS / "sum_aarch64.S", "-o", library
    subprocess.run(build, check=True)
    sides = *SUM, f"{library}:sum_asm"
    assert "is built for aarch64" in lockstep.text("check", *sides, status=2)
    lockstep.run("check", *sides, *target, status=0)


@pytest.mark.no_sanitize
def test_neon_types_are_read_as_vectors(lockstep, on):
    sides = KERNELS / "neon_types.c", "--ref", "add", "--cand", "add_neon"
    catches(lockstep, *sides, *on())


@pytest.mark.no_sanitize
def test_an_object_of_a_type_that_only_gcc_knows_is_refused(lockstep, on):
    lockstep.write(
        "pair.c",
        "#ifdef __aarch64__\n#include <arm_neon.h>\ntypedef struct { uint32x4x2_t v; } state;\n"
        "#else\ntypedef struct { int v[8]; } state;\n#endif\n"
        "void start(state *s) { *s = (state){0}; }\nint end(state *s) { return *(char *)s; }\n",
    )
    report = lockstep.text("check", "pair.c", "--fn", "start,end", *on(), status=2)
    assert "whose size its source does not show" in report


@pytest.mark.no_sanitize
def test_both_sides_get_the_same_wide_chars_in_cxx(lockstep, on):
    source = "wchar_t f(wchar_t c) {\n#if defined FAULT\nif (c < 0) c = 0;\n#endif\nreturn c; }"
    lockstep.write("k.cpp", source)
    catches(lockstep, "k.cpp", "--fn", "f", *on())


@pytest.mark.no_sanitize
def test_a_project_for_another_machine(lockstep, on):
    lockstep.write("top.c", "int low(void);\nint top(void) { return low(); }")
    lockstep.write("low.c", "int low(void) { return __FINITE_MATH_ONLY__; }")
    lockstep.write("arm.c", "#ifdef __aarch64__\nint low(void) { return 0; }\n#endif")
    _, compiler, *runner = on(flags="-ffinite-math-only")

    def configure(*files):
        entries = [{"directory": ".", "file": f, "command": f"{compiler} -c {f}"} for f in files]
        lockstep.write("compile_commands.json", json.dumps(entries))
        return "-p", ".", "top.c", "--fn", "top", *runner

    (check,) = lockstep.report("bisect", *configure("top.c", "low.c"), status=1)["checks"]
    assert check["files"] == ["low.c"]
    words = configure("top.c", "arm.c")
    assert "give --ref-run" in lockstep.text("check", *words, status=2)
    lockstep.check(*words, "--ref-run", runner[1], status=0)

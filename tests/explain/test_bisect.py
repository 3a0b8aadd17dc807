"""`lockstep bisect`. Most faults here are planted under a macro, so that no optimiser decides."""

import json
import shutil

import pytest

COMPILERS = ["gcc", "clang"]
PLANTED = ["--ref-cc", "cc", "--cand-cc", "cc -DFAST"]
FAST = "#ifndef FAST\n#define FAST 0\n#endif\n"
CANCEL = "float f(float x) { float big = x + 1e10f; return big - 1e10f; }\n"


def bisect(lockstep, *args, status=1):
    (only,) = lockstep.report("bisect", *args, status=status)["checks"]
    return only


def write_chain(lockstep, count, faulty, body=None):
    """Files part0.c and so on, whose functions give 1 where they are faulty, and else 0."""
    names = [f"part{i}" for i in range(count)]
    for i, name in enumerate(names):
        value = "FAST" if i in faulty else "0"
        lockstep.write(f"{name}.c", f"{FAST}int {name}(void) {{ return {value}; }}\n")
    declarations = "".join(f"int {name}(void);\n" for name in names)
    body = body or " + ".join(f"{name}()" for name in names)
    lockstep.write("top.c", f"{declarations}int top(void) {{ return {body}; }}\n")
    return [*(f"{name}.c" for name in names), "top.c", "--fn", "top", *PLANTED]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.no_sanitize
def test_the_example_is_traced_to_the_loss_of_kahans_compensation(lockstep, compiler):
    shutil.copytree(lockstep.root / "examples/bisect/kernels", lockstep.folder, dirs_exist_ok=True)
    command = f"{compiler} -O3 -ffast-math"
    found = bisect(lockstep, "energy.c", "--cand-cc", command)
    assert "-fassociative-math" in found["flags"]
    assert not {"-O3", "-ffast-math", "-ffinite-math-only"} & set(found["flags"])
    assert (found["files"], found["functions"], found["link"]) == (["sum.c"], ["kahan_sum"], False)
    assert [cause["confirmed"] for cause in found["causes"]] == [True]
    assert found["advice"] == "add -fno-associative-math"
    lockstep.run("check", "energy.c", "--cand-cc", f"{command} -fno-associative-math", status=0)


@pytest.mark.no_sanitize
def test_builds_grow_with_the_logarithm_of_the_number_of_files(lockstep):
    builds = {}
    for files in (4, 32):
        found = bisect(lockstep, *write_chain(lockstep, files - 1, {files - 2}))
        assert found["files"] == [f"part{files - 2}.c"]
        assert found["objects"] <= 3 * files + 10
        builds[files] = found["builds"]
    doublings = 3
    assert builds[4] < builds[32] <= builds[4] + 2 * doublings


@pytest.mark.default_effort
def test_advice_is_confirmed_by_the_deep_search_too(lockstep):
    lockstep.write("f.c", FAST + "int f(int x) { return x ^ FAST; }\n")
    assert bisect(lockstep, "f.c", "--fn", "f", *PLANTED)["advice"] == "remove -DFAST"


def test_independent_files_are_all_named(lockstep):
    found = bisect(lockstep, *write_chain(lockstep, 5, {0, 3}))
    assert sorted(cause["files"] for cause in found["causes"]) == [["part0.c"], ["part3.c"]]
    assert sorted(found["functions"]) == ["part0", "part3"]
    assert found["advice"] == "remove -DFAST"


def test_files_that_fail_only_together_are_named_together(lockstep):
    found = bisect(lockstep, *write_chain(lockstep, 4, {1, 2, 3}, "part1() * part3()"))
    (cause,) = found["causes"]
    assert (cause["files"], cause["functions"]) == (["part1.c", "part3.c"], [["part1", "part3"]])


@pytest.mark.parametrize("compiler", COMPILERS)
def test_static_functions_are_told_apart_and_share_their_variables(lockstep, compiler):
    lockstep.write(
        "f.c",
        FAST
        + """
        static int count, started;
        __attribute__((constructor)) static void start(void) { started++; }
        static inline void reset(void) { count = 5; }
        static int alone(void) { return count + FAST; }
        static int left(void) { return FAST * count; }
        int right(void) { return FAST; }
        static int sound(int x) { return x & count; }
        int f(int x) { reset(); return started + alone() + left() * right() + sound(x); }
        """,
    )
    sides = ["--ref-cc", compiler, "--cand-cc", f"{compiler} -O2 -DFAST"]
    (cause,) = bisect(lockstep, "f.c", "--fn", "f", *sides)["causes"]
    assert sorted(cause["functions"]) == [["alone"], ["left", "right"]]
    assert cause["flags"] == [["-DFAST"]]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_fault_that_needs_inlining_stops_at_the_file(lockstep, compiler):
    lockstep.write(
        "f.c",
        "static int known(int x) { return __builtin_constant_p(x); }\n"
        "int f(void) { return known(1); }\n",
    )
    found = bisect(lockstep, "f.c", "--cand-cc", f"{compiler} -O1")
    assert "vanishes when each function is compiled apart" in str(found["notes"])
    assert (found["files"], found["functions"]) == (["f.c"], [])
    assert found["causes"][0]["confirmed"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_flush_to_zero_is_blamed_on_the_link_step(lockstep, compiler):
    lockstep.write("f.c", "float f(void) { volatile float x = 1e-30f; return x * 1e-10f; }\n")
    found = bisect(lockstep, "f.c", "--exact", "--cand-cc", f"{compiler} -O2 -ffast-math")
    assert (found["link"], found["files"], found["flags"]) == (True, [], ["-ffast-math"])
    assert found["advice"] == "link without -ffast-math"


def test_a_flag_that_only_the_reference_has_is_a_suspect(lockstep):
    lockstep.write("g.c", FAST + "int g(void) { return FAST; }\n")
    found = bisect(lockstep, "g.c", "--ref-cc", "cc -g -DFAST", "--cand-cc", "cc -O1")
    assert (found["flags"], found["advice"]) == (["without -DFAST"], "add -DFAST")


def test_flags_keep_their_separate_arguments_and_may_overlap(lockstep):
    lockstep.write(
        "f.c",
        "int f(void) {\n#if defined A && (defined B || defined C)\nreturn 1;\n#endif\nreturn 0; }\n",
    )
    command = "cc -D A -D OTHER -D B --param max-unroll-times=2 -D C"
    found = bisect(lockstep, "f.c", "--ref-cc", "cc", "--cand-cc", command)
    assert sorted(found["causes"][0]["flags"]) == [["-D A", "-D B"], ["-D A", "-D C"]]


def test_gccs_levels_are_opened_up(lockstep):
    lockstep.write(
        "f.c",
        "__attribute__((noipa)) int pun(int *i, float *x) { *i = 1; *x = 0; return *i; }\n"
        "int f(void) { int cell; return pun(&cell, (float *)&cell); }\n",
    )
    found = bisect(lockstep, "f.c", "--fn", "f", "--cand-cc", "gcc -O3")
    assert (found["flags"], found["functions"]) == (["-O1", "-fstrict-aliasing"], ["pun"])
    assert found["advice"] == "add -fno-strict-aliasing"


def test_a_flag_whose_parts_do_not_fail_stays_whole(lockstep):
    lockstep.write("f.c", "int f(void) {\n#ifdef __OPTIMIZE_SIZE__\nreturn 1;\n#endif\nreturn 0; }")
    assert bisect(lockstep, "f.c", "--cand-cc", "cc -Os")["flags"] == ["-Os"]


def test_the_compiler_itself_can_be_the_cause(lockstep):
    lockstep.write("f.c", "int f(void) { return __GNUC__; }\n")
    found = bisect(lockstep, "f.c", "--ref-cc", "gcc -fno-ipa-sra", "--cand-cc", "clang -O2")
    assert (found["flags"], found["functions"]) == ([], ["f"])
    assert found["advice"] == "compile f.c with the reference's command"


def test_a_whole_program_is_bisected(lockstep):
    lockstep.write("cancel.c", CANCEL)
    lockstep.write(
        "main.c", '#include <stdio.h>\nfloat f(float);\nint main(void) { printf("%g\\n", f(1)); }\n'
    )
    found = bisect(lockstep, "cancel.c", "main.c", "--cand-cc", "cc -Ofast")
    assert (found["files"], found["functions"]) == (["cancel.c"], ["f"])
    assert found["advice"] == "add -fno-associative-math"


def test_objects_that_need_the_candidates_link_flags_still_mix(lockstep):
    arguments = write_chain(lockstep, 2, {1})
    found = bisect(lockstep, *arguments[:-1], "cc -DFAST --coverage")
    assert (found["files"], found["flags"], found["link"]) == (["part1.c"], ["-DFAST"], False)


def test_earlier_calls_are_part_of_the_input(lockstep):
    lockstep.write(
        "f.c",
        FAST + "static int calls;\nstatic int late(void) { return FAST && calls > 3; }\n"
        "int f(int x) { calls++; return (x & 1) + late(); }\n",
    )
    assert bisect(lockstep, "f.c", *PLANTED)["functions"] == ["late"]


def test_advice_covers_a_cause_that_only_another_input_shows(lockstep):
    lockstep.write(
        "f.c",
        "int f(int x) {\n#ifdef A\nif (x == 1) return 9;\n#endif\n"
        "#ifdef B\nif (x == 2) return 9;\n#endif\nreturn x; }\n",
    )
    found = bisect(lockstep, "f.c", "--arg", "x=0..3", "--ref-cc", "cc", "--cand-cc", "cc -DA -DB")
    assert len(found["flags"]) == 1
    assert sorted(cause["flags"] for cause in found["causes"]) == [[["-DA"]], [["-DB"]]]
    assert sorted(found["remedy"]["remove"]) == ["-DA", "-DB"]
    assert found["remedy"]["check_passes"]


def test_advice_passes_the_whole_check_and_mentions_what_cures_this_input(lockstep):
    lockstep.write(
        "f.c",
        "int f(int x) {\n#if __FINITE_MATH_ONLY__\nreturn 9;\n#endif\n"
        "#ifdef __NO_MATH_ERRNO__\nif (x == 37) return 9;\n#endif\nreturn x; }\n",
    )
    found = bisect(lockstep, "f.c", "--arg", "x=0..40", "--cand-cc", "gcc -ffast-math")
    assert found["advice"] == "remove -ffast-math"
    assert "it is enough to add -fno-finite-math-only" in str(found["notes"])


def test_builds_for_two_machines_are_narrowed_to_flags_and_files(lockstep):
    lockstep.write("main.c", FAST + "int main(void) { return FAST; }\n")
    command = "aarch64-linux-gnu-gcc -static -g -DFAST"
    found = bisect(lockstep, "main.c", "--cand-cc", command, "--cand-run", "qemu-aarch64")
    assert (found["flags"], found["advice"]) == (["-DFAST"], "remove -DFAST")
    assert found["files"] == ["main.c"]


def test_files_are_not_sought_where_the_machine_itself_is_the_cause(lockstep):
    lockstep.write("main.c", "int main(void) { return (char)-1 > 0; }\n")
    command = "aarch64-linux-gnu-gcc -static"
    found = bisect(lockstep, "main.c", "--cand-cc", command, "--cand-run", "qemu-aarch64")
    assert "do not mix" in str(found["notes"])


def test_sources_that_a_directive_names_may_be_named_again(lockstep):
    lockstep.write("g.c", FAST + "int g(void) { return FAST; }\n")
    lockstep.write(
        "f.c",
        "// lockstep: --fn f --with g.c --xfail known\nint g(void);\nint f(void) { return g(); }\n",
    )
    assert bisect(lockstep, "g.c", "f.c", *PLANTED)["files"] == ["g.c"]
    lockstep.run("check", "f.c", "--with", "./g.c", *PLANTED, status=0)


def test_builds_that_agree_pass(lockstep):
    lockstep.write("f.c", "int f(int x) { return x & 1; }\n")
    found = bisect(lockstep, "f.c", status=0)
    assert found["verdict"] == "pass" and "flags" not in found


@pytest.mark.parametrize(
    ("sides", "reason"),
    [
        (["f.c", "--ref", "f", "--cand", "g"], "f and g are different functions"),
        (["--ref", "f.c:f", "--cand", "other.c:f"], "different files"),
        (["--ref", "libc.so.6:abs", "--cand", "f.c:f"], "not built from C source"),
        (["f.c", "--fn", "missing"], "missing"),
    ],
)
def test_what_is_not_two_builds_of_one_source_is_refused(lockstep, sides, reason):
    lockstep.write("f.c", "int f(int x) { return x; }\nint g(int x) { return !x; }\n")
    lockstep.write("other.c", "int f(int x) { return x; }\n")
    assert reason in lockstep.text("bisect", *sides, status=2)


def test_a_mismatch_that_no_build_explains_is_undecided(lockstep):
    lockstep.write(
        "f.c",
        "float f(float x) { return x * x; }\nvoid back(float x, float dret, float *dx) "
        "{ *dx = 3 * x * dret; }\n",
    )
    text = lockstep.text("bisect", "f.c", "--fn", "f", "--backward", "back", status=2)
    assert "the cause is in the source" in text


def test_a_second_run_builds_nothing_new(lockstep):
    arguments = write_chain(lockstep, 2, {1})
    cache = lockstep.folder / ".lockstep/cache"
    first = bisect(lockstep, *arguments)
    built = {file: file.stat().st_mtime_ns for file in cache.rglob("*.*o")}
    assert bisect(lockstep, *arguments)["causes"] == first["causes"]
    assert built and built == {file: file.stat().st_mtime_ns for file in cache.rglob("*.*o")}


@pytest.mark.no_sanitize
@pytest.mark.parametrize("further", [[], ["--with", "lib/low.c"]])
def test_a_projects_other_file_is_tried_with_its_own_flags(lockstep, further):
    lockstep.write("top.c", "int mid(void);\nint top(void) { return mid() + TOP; }")
    lockstep.write("mid.cpp", 'extern "C" { int low(); int mid() { return low(); } }')
    lockstep.write(
        "lib/low.c",
        "#ifdef TOP\n#error\n#endif\nint other(void) { return 0; }\n"
        "int low(void) { return other() + LOW * __FINITE_MATH_ONLY__; }",
    )
    commands = [
        (".", "top.c", "cc -O1 -DTOP=1 -std=c11"),
        (".", "mid.cpp", "c++ -O1 -std=c++17"),
        ("lib", "low.c", "cc -O1 -DLOW=1 -ffinite-math-only"),
    ]
    entries = [{"directory": d, "file": f, "command": f"{c} -c {f}"} for d, f, c in commands]
    lockstep.write("compile_commands.json", json.dumps(entries))
    found = bisect(lockstep, "-p", ".", "top.c", "--fn", "top", *further)
    assert (found["files"], found["functions"]) == (["lib/low.c"], ["low"])
    assert found["flags"] == ["-ffinite-math-only"]
    assert found["advice"] == "remove -ffinite-math-only"


@pytest.mark.no_sanitize
@pytest.mark.skipif(not shutil.which("gfortran"), reason="needs gfortran")
def test_fortran_is_checked_by_its_file_and_bisected(lockstep):
    module = "module m\ncontains\ninteger function g()\ng = 0\n#ifdef FAST\ng = 1\n#endif\nend\nend"
    lockstep.write("m.F90", module)
    lockstep.write("f.f90", "integer function f()\nuse m\nf = g()\nend\n")
    assert "name a symbol with --fn" in lockstep.text("check", "f.f90", status=2)
    words = ["f.f90", "--fn", "f_", "--with", "m.F90", "--signature", "int f(void)"]
    lockstep.check(*words, status=0)
    found = bisect(lockstep, *words, "--ref-cc", "gfortran", "--cand-cc", "gfortran -DFAST")
    assert (found["files"], found["flags"]) == (["m.F90"], ["-DFAST"])

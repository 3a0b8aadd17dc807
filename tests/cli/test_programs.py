"""Whole programs under `lockstep check`."""

import os
import platform
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ["limits", "signal", "stdio", "stdlib", "string", "unistd"]
)
FIRST_LINE = HEADERS.count("\n") + 1
TWO_BUILDS = ["--ref-cc", "cc -DCANDIDATE=0", "--cand-cc", "cc -DCANDIDATE=1"]
CROSS = ["--cand-cc", "aarch64-linux-gnu-gcc -O2"]
EMULATOR = ["--cand-run", "qemu-aarch64 -L /usr/aarch64-linux-gnu"]
SIGNED, UNSIGNED = ["--cand-cc", "cc -fsigned-char"], ["--cand-cc", "cc -funsigned-char"]
CHAR_SIGN = 'printf("%d\\n", (char)200);'

needs_qemu = pytest.mark.skipif(
    platform.machine() != "x86_64"
    or not (shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-gcc")),
    reason="needs an aarch64 cross compiler and emulator on x86-64",
)


def program(lockstep, body, name="prog.c"):
    """The body starts on FIRST_LINE."""
    lockstep.write(name, f"{HEADERS}int main(int argc, char **argv) {{ {body} }}\n")
    return name


def builds(lockstep, body, *options, status):
    return lockstep.check(program(lockstep, body), *TWO_BUILDS, *options, status=status)


def commands(lockstep, reference, candidate, *options, status):
    sides = ["--ref", f"exec:{reference}", "--cand", f"exec:{candidate}"]
    return lockstep.check(*sides, *options, status=status)


def script(lockstep, name, body):
    lockstep.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)


def found(check):
    return [(mismatch["kind"], mismatch["at"]) for mismatch in check["mismatches"]]


def says(check, words):
    return words in str(check)


# What is compared


def test_a_file_with_main_is_run_as_a_program(lockstep):
    check = lockstep.check(program(lockstep, 'puts("hello");'), status=0)
    assert (check["name"], check["cases"]) == ("prog.c", 1)


def test_output_that_differs_is_placed_by_its_line(lockstep):
    check = builds(lockstep, 'printf("a\\nb\\n%s\\n", CANDIDATE ? "yes" : "no");', status=1)
    assert found(check) == [("value", "stdout.line 3")]


def test_printed_numbers_have_the_tolerance_of_logs(lockstep):
    body = 'printf("loss %.9f\\n", 1 + CANDIDATE * 1e-8);'
    builds(lockstep, body, status=0)
    assert found(builds(lockstep, body, "--exact", status=1)) == [("value", "stdout.line 1.loss")]


def test_a_place_in_the_output_can_be_ignored(lockstep):
    builds(lockstep, 'printf("sum 3 pid %d\\n", getpid());', "--ignore", "pid", status=0)


def test_a_reference_that_varies_is_no_evidence(lockstep):
    assert says(builds(lockstep, 'printf("%d\\n", getpid());', status=2), "varies")


def test_a_candidate_that_varies_is_nondeterministic(lockstep):
    check = commands(lockstep, "echo 0", "sh -c 'echo $$'", status=1)
    assert found(check) == [("nondeterministic", "stdout.line 1")]


def test_exit_statuses_are_compared(lockstep):
    assert found(builds(lockstep, "return CANDIDATE * 3;", status=1)) == [("value", "status")]


def test_standard_error_is_not_compared(lockstep):
    commands(lockstep, "sh -c 'echo 1; echo a >&2'", "sh -c 'echo 1; echo b >&2'", status=0)


def test_written_files_compare_in_their_format(lockstep):
    def writer(text):
        return f"""sh -c 'mkdir out; echo "{text}" >out/x.json'"""

    commands(lockstep, writer("[1.0, 2]"), writer("[1.00000001,2]"), status=0)
    check = commands(lockstep, writer("[1.0, 2]"), writer("[1.0, 3]"), status=1)
    assert found(check)[0][1].startswith('files["out/x.json"]')


def test_binary_files_must_be_equal(lockstep):
    body = 'FILE *f = fopen(".dump", "w"); fputc(0, f); fputc(CANDIDATE, f);'
    assert found(builds(lockstep, body, status=1)) == [("value", 'files[".dump"]')]


def test_a_file_that_one_side_lacks_is_named(lockstep):
    check = commands(lockstep, "touch made.txt", "true", status=1)
    assert check["mismatches"][0]["message"] == 'only the reference has "made.txt"'
    assert not (lockstep.folder / "made.txt").exists()


def test_a_pass_that_rests_on_the_status_alone_says_so(lockstep):
    assert says(commands(lockstep, "true", "true", status=0), "nothing was printed or written")
    commands(lockstep, "true", "false", "--ignore", "status", status=2)


def test_a_pass_in_which_both_sides_fail_shows_their_complaint(lockstep):
    check = commands(
        lockstep,
        "sh -c 'echo started; cat /no/such/file'",
        "sh -c 'echo started; cat /no/such/file'",
        status=0,
    )
    assert says(check, "exit status 1") and says(check, "/no/such/file: No such file")


# Endings


@pytest.mark.parametrize("ending", ["raise(SIGSEGV)", "abort()"])
def test_a_candidate_killed_by_a_signal_has_crashed(lockstep, ending):
    check = builds(lockstep, f'puts("buffered"); if (CANDIDATE) {ending};', status=1)
    assert found(check) == [("crash", "status")]


@pytest.mark.parametrize("ending", ["raise(SIGSEGV)", "abort()"])
def test_two_builds_that_only_crash_do_not_pass(lockstep, ending):
    assert says(builds(lockstep, f"{ending};", status=2), "the reference prog.c crashed with SIG")


def test_a_signal_that_a_program_chooses_is_compared(lockstep):
    body = 'puts("done"); fflush(stdout); raise({});'
    assert says(builds(lockstep, body.format("SIGTERM"), status=0), "SIGTERM")
    builds(lockstep, body.format("CANDIDATE ? SIGUSR1 : SIGTERM"), status=1)


def test_a_candidate_that_does_not_finish_has_timed_out(lockstep):
    check = commands(lockstep, "true", "sleep 600", "--timeout", 1, status=1)
    assert found(check) == [("timeout", "status")]


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_a_reference_that_does_not_finish_is_ended_with_its_children(lockstep):
    pid = lockstep.folder / "pid"
    script(lockstep, "hang", f"sleep 600 & echo $! >{pid}; wait")
    check = commands(lockstep, "./hang", "true", "--timeout", 1, status=2)
    assert says(check, "the reference ./hang did not finish")
    assert not is_running(int(pid.read_text()))


def test_output_past_the_limit_never_passes(lockstep):
    patient = ["--timeout", 60]
    assert says(commands(lockstep, "yes", "yes", *patient, status=2), "more than the limit")
    assert found(commands(lockstep, "echo y", "yes", *patient, status=1)) == [("length", "stdout")]


def test_a_file_cannot_grow_without_limit(lockstep):
    check = commands(lockstep, "true", "dd if=/dev/zero of=sparse bs=1M seek=999 count=1", status=1)
    assert found(check) == [("length", "files")] and says(check, "more than the limit")
    hidden = "sh -c 'truncate -s 999M sparse && rm sparse'"
    commands(lockstep, "true", hidden, "--ignore", "files", status=1)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("./missing", []),
        ("sh -c no-such-program", []),
        ("true", ["--ref-run", "sh -c 'exit 126'", "--cand-run", "sh -c 'exit 126'"]),
    ],
)
def test_programs_that_do_not_start_do_not_pass(lockstep, command, options):
    assert says(commands(lockstep, command, command, *options, status=2), "did not start")


# Inputs and folders


def test_input_and_arguments_reach_both_builds(lockstep):
    lockstep.write("in.txt", "7\n")
    body = 'int n = 0; scanf("%d", &n); return CANDIDATE && n == 7 && !strcmp(argv[1], "-a b");'
    builds(lockstep, body, "--stdin", "in.txt", "--", "-a b", status=1)
    builds(lockstep, body, "--stdin", "in.txt", "--", "other", status=0)


@pytest.mark.parametrize("file", ["missing.txt", "."])
def test_an_input_that_cannot_be_read_twice_is_refused(lockstep, file):
    assert says(commands(lockstep, "cat", "cat", "--stdin", file, status=2), "the input")


@pytest.mark.parametrize(
    "command",
    [
        "cat data/in.txt",
        "cat ../{here}/data/in.txt",
        "grep -rh . data",
        "sh -c 'cat <data/in.txt'",
        "dd status=none if=data/in.txt",
        "data/show",
        "sh data/show",
    ],
)
def test_relative_names_in_a_command_work(lockstep, command):
    lockstep.write("data/in.txt", "41\n")
    if "show" in command:
        script(lockstep, "data/show", 'cat "$(dirname "$0")/in.txt"')
    commands(lockstep, "echo 41", command.format(here=lockstep.folder.name), status=0)


def test_names_in_a_directive_start_from_its_file(lockstep):
    lockstep.write("sub/in.txt", "1\n")
    lockstep.write("sub/arg.txt", "2\n")
    script(lockstep, "sub/both", "echo 1; echo 2")
    directive = "# lockstep: --ref exec:./both --cand 'exec:cat -' --stdin in.txt -- arg.txt\n"
    lockstep.write("sub/cat.lockstep", directive)
    lockstep.check("sub/cat.lockstep", status=0)


def test_an_argument_that_happens_to_name_a_file_stays_as_it_is(lockstep):
    lockstep.write("fast", "")
    commands(lockstep, "sh -c 'echo fast'", "echo", "--", "fast", status=0)


def test_an_output_file_that_exists_already_is_compared_and_kept(lockstep):
    old = lockstep.write("out.txt", "old\n")
    script(lockstep, "one", 'echo 1 >"$1"')
    script(lockstep, "two", 'echo 2 >"$1"')
    check = commands(lockstep, "./one", "./two", "--", "out.txt", status=1)
    assert found(check) == [("value", 'files["out.txt"].line 1')]
    assert old.read_text() == "old\n"


def test_a_program_may_print_its_name_and_folder(lockstep):
    builds(lockstep, 'printf("%s %s %s\\n", argv[0], getcwd(0, 0), getenv("PWD"));', status=0)
    for name in ["one", "two"]:
        script(lockstep, name, 'echo "usage: $0"; pwd >where.txt')
    commands(lockstep, "./one", "./two", status=0)


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_no_folder_is_left_behind_even_after_ctrl_c(lockstep):
    temporary, started = lockstep.folder / "tmp", lockstep.folder / "started"
    temporary.mkdir()
    environment = {**os.environ, "TMPDIR": str(temporary)}
    lockstep.check("--ref", "exec:touch a", "--cand", "exec:mktemp", status=1, env=environment)
    assert not any(temporary.iterdir())
    script(lockstep, "hang", f"touch a {started}; sleep 600")
    words = ["check", "--ref", "exec:./hang", "--cand", "exec:true", "--timeout", "600"]
    command = ["env", "--default-signal=INT", lockstep.command, *words]
    with subprocess.Popen(command, cwd=lockstep.folder, env=environment) as running:
        wait_until(started.exists)
        running.send_signal(signal.SIGINT)
    wait_until(lambda: not any(temporary.iterdir()))


# Builds


def test_a_program_that_only_gcc_understands_is_a_program(lockstep):
    body = 'int nested(void) { return 1; } printf("%d\\n", nested());'
    lockstep.write("prog.c", f"{HEADERS}_Decimal32 money;\nint main(void) {{ {body} }}\n")
    lockstep.check("prog.c", "--ref-cc", "gcc", "--cand-cc", "gcc -O2", status=0)


def test_a_program_that_does_not_compile_is_an_error(lockstep):
    assert says(lockstep.check(program(lockstep, "return missing;"), status=2), "missing")


def test_several_compilers_give_a_table_against_one_reference(lockstep):
    log = lockstep.folder / "builds.log"
    script(lockstep, "counting-cc", f'echo "$*" >>{log}; exec cc "$@"')
    options = ["--ref-cc", "./counting-cc -fsigned-char", *SIGNED, *UNSIGNED]
    text = lockstep.text("check", program(lockstep, CHAR_SIGN), *options, status=1)
    rows = text[text.index("builds of prog.c") :].splitlines()[1:3]
    assert [row.split()[-1] for row in rows] == ["pass", "mismatch"]
    links = [c for c in log.read_text().splitlines() if "prog.c" in c and " -E " not in c]
    plain_builds = [c for c in links if "-fsan" not in c]
    assert len(plain_builds) == 1


def test_the_replay_line_is_the_command(lockstep):
    name = program(lockstep, "return CANDIDATE && argc == 2;")
    text = lockstep.text("check", name, *TWO_BUILDS, "--", "a b", status=1)
    assert (
        "check prog.c --ref-cc 'cc -DCANDIDATE=0' --cand-cc 'cc -DCANDIDATE=1' -- 'a b'\n" in text
    )


def test_a_recorded_program_judges_later_builds(lockstep):
    name = program(lockstep, 'fprintf(fopen("c.txt", "w"), "%d\\n", (char)200);')
    lockstep.check(name, "--ref-cc", "cc -fsigned-char", "--record", "gold", *SIGNED, status=0)
    lockstep.check(name, "--ref", "golden:gold", *SIGNED, status=0)
    check = lockstep.check(name, "--ref", "golden:gold", *UNSIGNED, status=1)
    assert found(check) == [("value", 'files["c.txt"].line 1')]


@pytest.mark.parametrize("option", [["--stdin", "f.c"], ["--", "word"]])
def test_options_for_programs_are_refused_for_a_function(lockstep, option):
    lockstep.write("f.c", "int f(int x) { return x; }\n")
    assert says(lockstep.check("f.c", *option, status=2), "is for whole programs")


def test_options_for_functions_are_refused_for_a_program(lockstep):
    assert says(commands(lockstep, "true", "true", "--global", "g", status=2), "is for functions")


@needs_qemu
def test_the_sign_of_char_is_caught_between_architectures(lockstep):
    check = lockstep.check(program(lockstep, CHAR_SIGN), *CROSS, *EMULATOR, status=1)
    assert check["mismatches"][0]["message"] == "reference -56, candidate 200"
    portable = program(lockstep, CHAR_SIGN.replace("char", "signed char"))
    lockstep.check(portable, *CROSS, *EMULATOR, status=0)


@needs_qemu
def test_an_emulator_that_finds_no_loader_is_no_mismatch(lockstep):
    if Path("/lib/ld-linux-aarch64.so.1").exists():
        pytest.skip("this machine has the loader")
    runner = ["--cand-run", "qemu-aarch64 -L /nowhere"]
    check = lockstep.check(program(lockstep, CHAR_SIGN), *CROSS, *runner, status=2)
    assert says(check, "did not start")


@pytest.mark.skipif(not shutil.which("csmith"), reason="needs csmith")
def test_csmith_programs_agree_between_gcc_and_clang(lockstep):
    files = [f"random{seed}.c" for seed in range(1, 5)]
    for seed, file in enumerate(files, 1):
        words = ["csmith", "--seed", str(seed), "--max-funcs", "3", "-o", file]
        subprocess.run(words, cwd=lockstep.folder, check=True)
    options = ["-I/usr/include/csmith", "--ref-cc", "gcc -O0", "--cand-cc", "clang -O2"]
    report = lockstep.report("check", *files, *options, status=0)
    assert [check["verdict"] for check in report["checks"]] == ["pass"] * len(files)


# Undefined behaviour

OVERFLOW = "__attribute__((noinline)) int grows(int x) {\n  int y = x + 1;\n  return y > x;\n}\n"


def blame(check):
    detail = check["undefined_behaviour"]
    return detail["finding"], detail.get("file"), detail.get("line")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_signed_overflow_that_optimising_changes_is_reported_with_its_line(lockstep, compiler):
    main = 'int main(int argc, char **argv) { printf("%d\\n", grows(INT_MAX - 1 + argc)); }\n'
    lockstep.write("prog.c", OVERFLOW + HEADERS + main)
    options = ["--ref-cc", f"{compiler} -O0", "--cand-cc", f"{compiler} -O2"]
    assert blame(lockstep.check("prog.c", *options, status=1)) == ("found", "prog.c", 2)
    assert "undefined behaviour at prog.c:2" in lockstep.text("check", "prog.c", *options, status=1)


def test_a_function_is_sanitized_on_its_failing_input(lockstep):
    lockstep.write("grows.c", OVERFLOW)
    assert blame(lockstep.check("grows.c", status=1)) == ("found", "grows.c", 2)


def test_overflow_that_the_flags_define_is_not_blamed(lockstep):
    lockstep.write("grows.c", OVERFLOW)
    assert blame(lockstep.check("grows.c", "--ref-cc", "cc -fwrapv", status=1))[0] == "none"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("memset(argv[0] = malloc(4), 0, 4 + argc);", "heap-buffer-overflow"),
        ("volatile int n = (int)(1e20 * argc);", "outside the range"),
    ],
)
def test_other_faults_are_found_at_the_line_of_the_source(lockstep, fault, message):
    body = f"\n{fault}\nreturn CANDIDATE;"
    check = builds(lockstep, body, status=1)
    assert blame(check) == ("found", "prog.c", FIRST_LINE + 1)
    assert message in check["undefined_behaviour"]["message"]


def test_a_leak_is_not_undefined_behaviour(lockstep):
    check = builds(lockstep, "argv[0] = malloc(9); argv[0] = 0; return CANDIDATE;", status=1)
    assert blame(check) == ("none", None, None)


def test_a_reference_that_crashes_is_explained_too(lockstep):
    check = builds(lockstep, "return *argv[argc];", status=2)
    assert blame(check) == ("found", "prog.c", FIRST_LINE)


def test_a_static_build_falls_back_on_ubsan_and_says_so(lockstep):
    check = builds(lockstep, "return CANDIDATE;", "--ref-cc", "gcc -static -DCANDIDATE=0", status=1)
    assert "ASan could not run" in check["undefined_behaviour"]["message"]


def test_a_compiler_without_sanitizers_leaves_the_verdict(lockstep):
    script(
        lockstep, "old-cc", 'case "$*" in *-fsanitize*) echo no such flag; exit 1; esac; cc "$@"'
    )
    check = builds(lockstep, "return CANDIDATE;", "--ref-cc", "./old-cc -DCANDIDATE=0", status=1)
    assert blame(check)[0] == "unknown" and says(check, "no such flag")


def test_two_sources_are_not_sanitized(lockstep):
    one, two = program(lockstep, "return 1;", "one.c"), program(lockstep, "return 2;", "two.c")
    assert "undefined_behaviour" not in lockstep.check("--ref", one, "--cand", two, status=1)


def test_two_programs_that_only_complain_and_fail_are_undecided(lockstep):
    check = builds(lockstep, 'perror("typo.txt"); return 1;', status=2)
    assert "exit status 1" in check["summary"]
    assert "typo.txt" in str(check["notes"])
    builds(lockstep, 'if (CANDIDATE) perror("typo.txt"); return 1;', status=2)


def test_a_status_is_an_answer_without_a_complaint_or_beside_output(lockstep):
    builds(lockstep, "return 3;", status=0)
    builds(lockstep, "return 3 + CANDIDATE;", status=1)
    builds(lockstep, 'puts("7"); perror("warning"); return 3;', status=0)

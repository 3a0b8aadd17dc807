"""A corpus of programs against an interpreter, another compiler or expected output."""

import pytest

# A "compiler" whose language is the shell's.
COMPILER = """#!/bin/sh
grep -q refuse "$1" && { echo "$1:1: error: no such thing" >&2; exit 1; }
grep -q explode "$1" && kill -SEGV $$
grep -q ponder "$1" && sleep 30
grep -q forget "$1" && exit 0
{ echo '#!/bin/sh'; sed 's/wrong/WRONG/' "$1"; } >"$2" && chmod +x "$2"
"""
INTERPRETED = ["--ref", "exec:sh {src}"]
BUILT = ["--cand-build", "./mycc {src} {out}"]


@pytest.fixture
def corpus(lockstep):
    lockstep.write("mycc", COMPILER).chmod(0o755)
    lockstep.write("corpus/a b.lang", "echo one\n")
    lockstep.write("corpus/deep/c.lang", "echo two\n")
    return lockstep


def verdicts(report):
    return {check["name"]: check["verdict"] for check in report["checks"]}


def test_each_file_of_a_folder_is_one_check(corpus):
    report = corpus.report("check", "corpus", *INTERPRETED, *BUILT, "--strict", status=0)
    assert verdicts(report) == {"a b.lang": "pass", "c.lang": "pass"}
    corpus.write("corpus/d.lang", "echo wrong\n")
    report = corpus.report("check", "corpus", *INTERPRETED, *BUILT, status=1)
    assert verdicts(report)["d.lang"] == "mismatch"
    corpus.run("check", "corpus", *INTERPRETED, *BUILT, "--filter", "c.lang", status=0)
    corpus.write("corpus/d.lang", "# lockstep: --xfail 'shouts'\necho wrong\n")
    report = corpus.report("check", "corpus", *INTERPRETED, *BUILT, status=0)
    assert verdicts(report)["d.lang"] == "xfail"


def test_expected_output_is_a_reference_and_no_program(corpus):
    expected = ["check", "corpus", "--ref", "expect:{src}.expected", *BUILT]
    corpus.write("corpus/a b.lang.expected", "\ufeffone\r\n")
    assert "c.lang.expected" in corpus.text(*expected, status=2)
    corpus.write("corpus/deep/c.lang.expected", "two\n")
    assert len(corpus.report(*expected, status=0)["checks"]) == 2
    corpus.write("corpus/deep/c.lang", "echo two; exit 3\n")
    assert "status" in corpus.text(*expected, status=1)


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("refuse", "error: no such thing"),
        ("explode", "SIGSEGV"),
        ("ponder", "--build-timeout"),
        ("forget", "made no {out}"),
    ],
)
def test_a_candidate_that_is_not_built_is_a_mismatch(corpus, word, said):
    corpus.write("p.lang", f"echo {word}\n")
    words = ["p.lang", "--build-timeout", "1"]
    check = corpus.check(*words, *INTERPRETED, *BUILT, status=1)
    assert [mismatch["kind"] for mismatch in check["mismatches"]] == ["build"]
    assert said in str(check)
    swapped = ["--ref-build", BUILT[1], "--cand", INTERPRETED[1]]
    assert said in corpus.text("check", *words, *swapped, status=2)


def test_a_slow_build_does_not_count_against_the_program(corpus):
    slow = ["--cand-build", 'sh -c \'sleep 1; ./mycc "$0" "$1"\' {src} {out}']
    corpus.run("check", "corpus/deep", *INTERPRETED, *slow, "--timeout", "0.5", status=0)


def test_a_changed_compiler_is_run_again(corpus):
    corpus.run("check", "corpus", *INTERPRETED, *BUILT, status=0)
    corpus.write("mycc", COMPILER.replace("s/wrong/", "s/two/"))
    corpus.run("check", "corpus", *INTERPRETED, *BUILT, status=1)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([*INTERPRETED, "--cand-build", "./absent {src} {out}"], "absent"),
        ([*INTERPRETED, "--cand-build", "sh -c 'absent {src} {out}'"], "did not start"),
        ([*INTERPRETED, "--cand-build", "./mycc {src}"], "needs {src} and {out}"),
        (BUILT, "needs a reference"),
        ([*INTERPRETED, *BUILT, "--cand-cc", "cc"], "cannot go with --cand-cc"),
        ([*INTERPRETED, "--cand", "expect:{src}.txt"], "only be the reference"),
    ],
)
def test_a_mistake_in_the_command_is_no_mismatch(corpus, words, said):
    assert said in corpus.text("check", "corpus/deep", *words, status=2)


def lines(*words):
    return "exec:printf '%s\\n' " + " ".join(words)


def test_a_mismatch_quotes_its_first_lines(lockstep):
    sides = ["--ref", lines(*"abc", "1.5", *"defg"), "--cand", lines(*"abc", "'<7>'", "x", *"defg")]
    text = lockstep.text("check", *sides, "--html", "r.html", status=1)
    hunk = ["@@ -2,5 +2,6 @@", "b", "c", "-1.5", "+<7>", "+x", "d", "e"]
    assert "\n".join(hunk) in "\n".join(line.strip() for line in text.splitlines())
    assert "+&lt;7&gt;" in (lockstep.folder / "r.html").read_text()


def test_many_wrong_numbers_give_a_short_report(lockstep):
    sides = ["--ref", "exec:seq -f %.1f 1 200", "--cand", "exec:seq -f %.1f 2 201"]
    text = lockstep.text("check", *sides, status=1)
    assert len(text.splitlines()) < 25
    assert "ULP" not in text and "would pass" not in text and "-1.0" in text


def test_a_pass_by_the_default_tolerance_warns(lockstep):
    sides = ["--ref", lines("1.00000001"), "--cand", lines("1.00000002")]
    (warning,) = lockstep.check(*sides, status=0)["warnings"]
    assert warning["kind"] == "default-tolerance"
    assert not lockstep.check(*sides, "--rtol", "1e-6", status=0)["warnings"]
    lockstep.run("check", *sides, "--exact", status=1)


def test_a_recording_keeps_its_arguments_and_input(lockstep):
    program = "exec:sh -c 'cat; echo \"$@\"' sh"
    lockstep.write("in.txt", "text\n")
    lockstep.write("other.txt", "other\n")
    lockstep.run(
        "check", "--ref", program, "--record", "G", "--stdin", "in.txt", "--", "1", status=0
    )
    recorded = ["check", "--ref", "golden:G", "--cand"]
    lockstep.run(*recorded, program, status=0)
    lockstep.run(*recorded, program, "--stdin", "in.txt", "--", "1", status=0)
    lockstep.run(*recorded, "exec:cat", status=1)
    assert "other arguments" in lockstep.text(*recorded, program, "--", "2", status=2)
    assert "other standard input" in lockstep.text(
        *recorded, program, "--stdin", "other.txt", status=2
    )

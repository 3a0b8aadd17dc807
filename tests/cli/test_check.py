"""What `lockstep check` runs, given directives and options."""

import subprocess

import pytest

KERNELS = """
int same(int x) { return x; }
int twin(int x) { return x; }
int wrong(int x) { return x == 7 ? 0 : x; }
"""

CRC = """
unsigned long my_crc32(unsigned long crc, const unsigned char *buf, unsigned len) {
    crc = ~crc & 0xffffffff;
    for (unsigned i = 0; i < len; i++) {
        crc ^= buf[i];
        for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ POLYNOMIAL : crc >> 1;
    }
    return ~crc & 0xffffffff;
}
"""


def verdicts(lockstep, *args, status, **options):
    report = lockstep.report("check", *args, status=status, **options)
    return {check["name"]: check["verdict"] for check in report["checks"]}


def test_options_override_a_directive_and_a_function_replaces_it(lockstep):
    lockstep.write("k.c", "// lockstep: --ref same --cand wrong --arg x=0..9" + KERNELS)
    assert verdicts(lockstep, "k.c", "--arg", "x=0..6", status=0) == {"k.c:wrong": "pass"}
    assert verdicts(lockstep, "k.c", status=1) == {"k.c:wrong": "mismatch"}
    assert verdicts(lockstep, "k.c", "--fn", "twin", status=0) == {"k.c:twin": "pass"}


def test_without_directives_each_public_function_is_built_twice(lockstep):
    source = """
    static int helper(int x) { return x; }
    int steady(int x) { return helper(x); }
    int optimised(int x) {
    #ifdef __OPTIMIZE__
        return x;
    #else
        return ~x;
    #endif
    }"""
    lockstep.write("k.c", source)
    expected = {"k.c:steady": "pass", "k.c:optimised": "mismatch"}
    assert verdicts(lockstep, "k.c", status=1) == expected


def test_a_file_with_nothing_to_check_is_an_error(lockstep):
    lockstep.write("k.c", "static int hidden(int x) { return x; }")
    assert "--fn" in lockstep.text("check", "k.c", status=2)
    assert "No such file" in lockstep.text("check", "absent.c", status=2)
    assert verdicts(lockstep, "absent.c", status=2) == {"absent.c": "error"}


def test_paths_are_relative_to_where_they_were_written(lockstep):
    lockstep.write("lib/inc/a.h", "int helper(int);")
    lockstep.write("lib/cc_inc/b.h", "#define B 0")
    lockstep.write("mine/c.h", "#define C 0")
    lockstep.write("lib/helper.c", "int helper(int x) { return x; }")
    lockstep.write("lib/ref.c", "int f(int x) { return x; }")
    lockstep.write(
        "lib/k.c",
        "// lockstep: --ref ref.c:f --cand f -I inc --with helper.c --cand-cc 'cc -Icc_inc'\n"
        "#include <a.h>\n#include <b.h>\n#include <c.h>\n"
        "int f(int x) { return helper(x) + B + C; }",
    )
    assert verdicts(lockstep, "lib", "-Imine", status=0) == {"k.c:f": "pass"}


def test_a_list_file_checks_sources_elsewhere(lockstep):
    lockstep.write("vendor/k.c", KERNELS)
    lockstep.write(
        "gate/all.lockstep",
        "# lockstep: ../vendor/k.c --fn same\n"
        "# lockstep: --ref ../vendor/k.c:same --cand wrong --arg x=0..9\n",
    )
    expected = {"all.lockstep:same": "pass", "all.lockstep:wrong": "mismatch"}
    assert verdicts(lockstep, "gate", status=1) == expected


def test_a_broken_directive_is_one_error_with_its_line(lockstep):
    lockstep.write(
        "k.c",
        "// lockstep: --fn same --ulps 1\n// lockstep --fn same\n// lockstep: --fn twin" + KERNELS,
    )
    expected = {"k.c:1": "error", "k.c:2": "error", "k.c:twin": "pass"}
    assert verdicts(lockstep, "k.c", status=2) == expected
    assert "k.c:1: unknown option --ulps; did you mean --ulp?" in lockstep.text(
        "check", "k.c", status=2
    )


def test_each_candidate_and_compiler_is_a_check_of_its_own(lockstep):
    lockstep.write("k.c", KERNELS)
    lockstep.write("other.c", "int same(int x) { return x + OFFSET; }")
    words = ["k.c", "--ref", "same", "--arg", "x=0..9", "--cand", "twin", "--cand", "other.c"]
    words += ["--cand-cc", "cc -DOFFSET=0", "--cand-cc", "cc -DOFFSET=1"]
    checks = lockstep.report("check", *words, status=1)["checks"]
    assert [(check["name"], check["group"], check["verdict"]) for check in checks] == [
        ("k.c:twin (cc -DOFFSET=0)", "k.c:twin", "pass"),
        ("k.c:twin (cc -DOFFSET=1)", "k.c:twin", "pass"),
        ("k.c:other.c:same (cc -DOFFSET=0)", "k.c:other.c:same", "pass"),
        ("k.c:other.c:same (cc -DOFFSET=1)", "k.c:other.c:same", "mismatch"),
    ]


@pytest.mark.parametrize(("polynomial", "status"), [("0xedb88320", 0), ("0x82f63b78", 1)])
def test_a_crc_is_checked_against_zlib(lockstep, polynomial, status):
    lockstep.write("mine.c", CRC.replace("POLYNOMIAL", polynomial))
    words = ["--ref", "libz.so.1:crc32", "--cand", "mine.c:my_crc32", "--header", "zlib.h"]
    check = lockstep.check(*words, "--arg", "crc=0..4294967295", status=status)
    assert check["name"] == "mine.c:my_crc32"


def test_one_prototype_serves_two_libraries(lockstep):
    lockstep.write("k.c", KERNELS)
    lockstep.write("k.h", "int same(int x);")
    subprocess.check_call(["cc", "-shared", "-fPIC", "k.c", "-o", "libk.so"], cwd=lockstep.folder)
    words = ["--ref", "libk.so:wrong", "--cand", "./libk.so:same", "--arg", "x=0..9"]
    assert "--header" in lockstep.text("check", *words, status=2)
    assert lockstep.check(*words, "--header", "k.h", status=1)["input"] == {"x": 7}
    assert lockstep.check(*words, "--signature", "int f(int x)", status=1)["input"] == {"x": 7}
    lockstep.check("k.c", "--ref", "libk.so:same", "--cand", "twin", status=0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fn", "sane"], "twin"),
        (["--ref", "model.txt"], "none of NAME"),
        (["--fn", "same", "--batch", "2"], "--batch needs --input"),
        (["--fn", "same", "--header", "math.h"], "for a library"),
        (["--fn", "same", "--arg", "y=1"], "y"),
        (["--fn", "same", "--requires", "avx512ff"], "did you mean avx512f?"),
        (["--backward", "twin"], "--fn"),
    ],
)
def test_a_check_that_cannot_be_set_up_says_why(lockstep, words, message):
    lockstep.write("k.c", KERNELS)
    assert message in lockstep.text("check", "k.c", *words, status=2)


def test_recorded_inputs_find_what_generated_ones_miss(lockstep):
    lockstep.write(
        "k.c",
        "// lockstep: --ref first --cand odd --arg n=1..4\n"
        "int first(const int *x, int n) { return x[0]; }\n"
        "int odd(const int *x, int n) { return n == 2 && x[0] == 71923 && x[1] == 5512 ? 0 : x[0]; }",
    )
    lockstep.write("cases/1.json", '{"x": [71923]}')
    lockstep.write("cases/2.json", '{"x": [5512]}')
    lockstep.check("k.c", "--input", "cases", status=0)
    assert lockstep.check("k.c", "--input", "cases", "--batch", 2, status=1)["input"]["n"] == 2


def test_split_judges_shards_against_the_same_build(lockstep):
    lockstep.write(
        "k.c",
        """void halve(int *y, const int *x, int n) {
        #ifdef __OPTIMIZE__
            for (int i = 0; i < n; i++) y[i] = x[i] / 2;
        #endif
        }
        void ramp(int *y, const int *x, int n) { for (int i = 0; i < n; i++) y[i] = i; }""",
    )
    expected = {"k.c:halve": "pass", "k.c:ramp": "mismatch"}
    assert verdicts(lockstep, "k.c", "--split", "n=4", "--arg", "out y[n]", status=1) == expected
    assert "DIM=N" in lockstep.text("check", "k.c", "--split", "n", status=2)


def test_a_recording_stands_in_for_the_reference_of_each_directive(lockstep):
    source = "// lockstep: --ref same --cand twin --arg x=0..9\n// lockstep: --fn same" + KERNELS
    lockstep.write("k.c", source)
    assert "recorded" in lockstep.text("check", "k.c", "--record", "gold", status=0)
    lockstep.write("k.c", source.replace("twin(int x) { return x", "twin(int x) { return -x"))
    expected = {"k.c:twin": "mismatch", "k.c:same": "pass"}
    assert verdicts(lockstep, "k.c", "--ref", "golden:gold", status=1) == expected


def test_a_library_is_recorded_without_a_candidate(lockstep):
    lockstep.check("--ref", "libm.so.6:fabs", "--header", "math.h", "--record", "gold", status=0)
    lockstep.write("k.c", "double same(double x) { return x; }")
    lockstep.check("k.c", "--ref", "golden:gold", "--cand", "same", status=1)


def test_each_side_gets_its_own_backward_pass(lockstep):
    lockstep.write(
        "k.c",
        """// lockstep: --fn product --arg a=1..2 --arg b=1..2 --cases 50
        double product(double a, double b) { return a * b; }
        void right(double a, double b, double dret, double *da, double *db) {
            *da = dret * b, *db = dret * a;
        }
        void wrong(double a, double b, double dret, double *da, double *db) {
            *da = dret * b, *db = dret;
        }""",
    )
    lockstep.check("k.c", "--backward", "right", status=0)
    lockstep.check("k.c", "--backward", "wrong", "--grad", "a", status=0)
    check = lockstep.check("k.c", "--backward", "wrong", "--ref-backward", "right", status=1)
    assert check["mismatches"][0]["kind"] == "gradient"

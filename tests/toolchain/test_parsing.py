"""The parser sees what the compiler sees."""

import pytest
from shell import sh

# Were `real` taken for an integer, no input would tell the two apart.
FRACTIONS = """
real ref(real x) { return x * x; }
real cand(real x) { return x > 0 && x < 1 ? 0 : x * x; }
"""
RECORD = "enum e { A, B };\nstruct s { char c; enum e e; double d; };\n"


def check(lockstep, compiler, *words, status):
    builds = ("--ref-cc", compiler, "--cand-cc", f"{compiler} -O2")
    return lockstep.text("check", *builds, "--cases", 200, *words, status=status)


@pytest.mark.parametrize(
    ("compiler", "header"),
    [
        ("gcc -isystem inc", "typedef _Float32 real;"),
        ("./w", "typedef REAL real;"),
        ("cc @flags", "typedef REAL real;"),
        ("gcc -Iinc", "#if __GNUC__ > 4\ntypedef float real;\n#else\ntypedef int real;\n#endif"),
        ("gcc -Iinc -mno-push-args", "typedef float real;"),
        (
            "gcc -Iinc",
            "typedef float real; void end(void *), *get(void) __attribute__((malloc(end)));",
        ),
    ],
)
def test_a_type_is_what_the_compiler_makes_of_it(lockstep, compiler, header):
    lockstep.write("inc/r.h", header + "\n")
    lockstep.write("k.c", "#include <r.h>\n" + FRACTIONS)
    lockstep.write("flags", "-Iinc -DREAL=double\n")
    sh(lockstep, """script w 'exec cc @flags "$@"'""")
    check(lockstep, compiler, "k.c", "--ref", "ref", "--cand", "cand", status=1)


@pytest.mark.parametrize("option", ["-I", "-isystem"])
def test_a_type_that_libclang_cannot_read_is_refused(lockstep, option):
    lockstep.write("inc/r.h", "typedef _Decimal32 real;\nstruct s { real x; };\n")
    lockstep.write("k.c", "#include <r.h>\nvoid g(struct s *p) {}\n" + FRACTIONS)
    text = check(lockstep, f"gcc {option} inc", "k.c", status=2)
    assert text.count("libclang cannot read") == 3


def test_the_compiler_confirms_what_the_parser_read(lockstep):
    lockstep.write("k.c", "typedef int real;\n" + FRACTIONS)
    lockstep.write("real.c", "typedef float real;\n" + FRACTIONS)
    two_faced = 'for w; do shift; [ "$w" = "$PWD/k.c" ] && w=real.c; set -- "$@" "$w"; done'
    sh(lockstep, f"""script w 'case "$*" in *-shared*) {two_faced};; esac; exec cc "$@"'""")
    text = check(lockstep, "./w", "k.c", "--ref", "ref", "--cand", "cand", status=2)
    assert "misread_the_type_real" in text


def test_the_sign_of_char_is_the_compilers(lockstep):
    lockstep.write("k.c", "int f(char c) { return c; }")
    check(lockstep, "cc -funsigned-char", "k.c", "--arg", "c=200..255", status=0)
    check(lockstep, "cc -fsigned-char", "k.c", "--arg", "c=200..255", status=2)


def test_sides_that_differ_in_the_sign_of_char_get_the_same_bytes(lockstep):
    lockstep.write(
        "k.c",
        "char last; struct s { char c[2]; };\n"
        "char copy(char *y, const char *x, int n, struct s v) {\n"
        "    while (n-- > 0) last = y[n] = x[n];\n    return v.c[1];\n}\n"
        "int widen(char c) { return c; }\n",
    )
    for signs in ("signed", "unsigned"), ("unsigned", "signed"):
        builds = ("--ref-cc", f"cc -f{signs[0]}-char", "--cand-cc", f"cc -f{signs[1]}-char")
        lockstep.run("check", "k.c", "--fn", "copy", "--cases", 100, *builds, status=0)
        lockstep.run("check", "k.c", "--fn", "widen", *builds, status=1)


@pytest.mark.parametrize("flag", ["-fshort-enums", "-fpack-struct", "-fpack-struct=4"])
def test_layouts_are_the_compilers(lockstep, flag):
    lockstep.write("k.c", RECORD + "double f(const struct s *p) { return p->e ? p->d : p->c; }")
    check(lockstep, f"gcc {flag}", "k.c", status=0)


def test_the_keywords_of_c23(lockstep):
    """Macros make keywords of them for the compiler's later stages alone."""
    lockstep.write("k.c", "constexpr int n = 4;\nbool f(bool a) { return a == false; }")
    keywords = "-Dbool=_Bool -Dfalse=0 -Dconstexpr=const"
    sh(
        lockstep,
        f"""script w 'case "$*" in *" -E "*) exec cc "$@";; esac; exec cc {keywords} "$@"'""",
    )
    check(lockstep, "./w -std=c2x", "k.c", status=0)


def test_what_gcc_leaves_of_a_long_embed(lockstep):
    lockstep.write("k.c", "const char t[] = {\nEMBEDDED\n};\nint f(int x) { return x + *t; }\n")
    lockstep.write("embed", '#embed "." __gnu__::__base64__( \\\n"AAAA")\n')
    sh(
        lockstep,
        """script w 'case "$*" in *" -E -xc "*) ;; *) exec cc -DEMBEDDED=0 "$@";; esac
           cc "$@"; for out; do :; done; sed -i -e "/EMBEDDED/{r embed" -e "d}" "$out"'""",
    )
    check(lockstep, "./w", "k.c", status=0)


def test_a_header_is_read_by_the_compiler_too(lockstep):
    lockstep.write("inc/k.h", "REAL sqrt(REAL x);\nREAL cbrt(REAL x);\n")
    sh(lockstep, """script w 'exec cc -Iinc -DREAL=double "$@"'""")
    sides = ("--ref", "libm.so.6:sqrt", "--cand", "libm.so.6:cbrt")
    check(lockstep, "./w", *sides, "--header", "k.h", status=1)

"""Compilers that take few of gcc's flags."""

import pytest
from shell import sh

SOURCE = """#include <math.h>
#include <stdint.h>
#include <stdio.h>
typedef struct { uint64_t whole; double root; } pair;
int calls;
static pair split(uint64_t x) {
    pair both = {x + FAULT, sqrt(x & 255)};
    calls += 1 + fflush(stdout);
    return both;
}
int main(void) { return printf("%d\\n", (int)split(9).whole) < 0; }
"""


def only(flags):
    return f'for w; do case $w in {flags}) ;; -*) exit 2 ;; esac; done; exec gcc "$@"'


def without_extensions():
    """Refuses any of gcc's own keywords in what is left of the thunk."""
    return (
        'for w; do case $w in *thunk.c) gcc -E -P -U__GNUC__ -DFAULT=0 "$w" |'
        " grep lockstep_ | grep -E '__(typeof|attribute|asm|extension)__' && exit 3 ;; esac; done\n"
    )


@pytest.mark.parametrize(
    "subject", [["--fn", "split", "--cases", 30], []], ids=["function", "program"]
)
@pytest.mark.parametrize("compiler", ["tcc", "./few"])
def test_a_plain_compiler_is_the_candidate(lockstep, compiler, subject):
    lockstep.write("k.c", "#ifndef FAULT\n#define FAULT 0\n#endif\n" + SOURCE)
    lockstep.write("few", "#!/bin/sh\n" + without_extensions() + only("-c|-o|-I*|-D*")).chmod(0o755)
    lockstep.check("k.c", *subject, "--cand-cc", compiler, status=0)
    lockstep.check("k.c", *subject, "--cand-cc", f"{compiler} -DFAULT=1", status=1)


def test_a_compiler_that_only_makes_programs(lockstep):
    lockstep.write("k.c", "int main(void) { return STATUS; }")
    sh(lockstep, f"script whole '{only('-o|-I*|-D*')}'")
    for status in (0, 1):
        compilers = ["--ref-cc", "cc -DSTATUS=0", "--cand-cc", f"./whole -DSTATUS={status}"]
        lockstep.check("k.c", *compilers, status=status)


@pytest.mark.parametrize("trigger", ["*", "*k.c*"])
def test_a_compiler_that_hangs_is_stopped(lockstep, trigger):
    lockstep.write("k.c", "int main(void) { return 0; }")
    lockstep.write(
        "stuck", f'#!/bin/sh\ncase "$*" in {trigger}) sleep 600;; esac\nexec cc "$@"\n'
    ).chmod(0o755)
    text = lockstep.text("check", "k.c", "--cand-cc", "./stuck", "--build-timeout", "1", status=2)
    assert "./stuck did not end in 1 s" in text

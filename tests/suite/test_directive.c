#include "suite/options/directive.h"
#include "support/support.h"

static ls_directives found;

static void clear_found(void) { ls_directives_clear(&found); }

TestSuite(directive, .fini = clear_found);

static size_t find(const char *text, bool is_list) {
    clear_found();
    assert_ok(ls_directives_find(&found, text, strlen(text), is_list, &error));
    return found.count;
}

static void assert_directive(size_t position, size_t line, const char *options) {
    cr_assert_lt(position, found.count);
    cr_assert_null(found.items[position].mistake);
    cr_assert_eq(found.items[position].line, line);
    cr_assert_str_eq(found.items[position].options, options);
}

Test(directive, is_found_however_the_file_was_saved) {
    cr_assert_eq(find("\xEF\xBB\xBF// lockstep: --fn a\r\n\r\n \t//lockstep:--fn b\r"
                      "int x; // lockstep: --fn c",
                      false),
                 3);
    assert_directive(0, 1, " --fn a");
    assert_directive(1, 3, "--fn b");
    assert_directive(2, 4, " --fn c");
}

Test(directive, continues_after_a_backslash) {
    cr_assert_eq(find("// lockstep: --fn a \\\r\n  // --ulp 2\n// lockstep: --fn b\n", false), 2);
    assert_directive(0, 1, " --fn a  --ulp 2");
    assert_directive(1, 3, " --fn b");
}

Test(directive, is_not_found_in_strings_block_comments_or_prose) {
    cr_assert_eq(find("char q = '\"', *s = \"\\\" // lockstep: --fn a \\\n// lockstep: --fn b\";\n"
                      "/* old:\n// lockstep: --fn c\n*/\n"
                      "// // lockstep: --fn d\n"
                      "// lockstep check sum.c --ulp 2 runs this\n"
                      "// lockstep - a tool\n"
                      "#error it's fine\n"
                      "int n = 1'000; // lockstep: --fn e\n"
                      "/* lockstep: a tool. Try\n * lockstep --help\n * // lockstep: --fn g */",
                      false),
                 1);
    assert_directive(0, 10, " --fn e");
}

Test(directive, near_misses_are_mistakes) {
    static const char *const misses[] = {
        "// lockstep --fn f",
        "// Lockstep: --fn f",
        "/// lockstep: --fn f",
        "// lockstep : --fn f",
        "// lokstep: --fn f",
        "# lockstep: --fn f",
        "// lock-step: -DN=1",
        "/* lockstep: --fn f */",
        "\xFF\xFE/",
        "/** lockstep: --fn f */",
        "/*! lockstep: k.c */",
        "/*\n * Sums.\n * lockstep: --fn f\n */",
        "/** lockstep:\n * --fn f */",
        "/// lockstep: k.c --fn f",
        "// @lockstep: --fn f",
        "//< lockstep: --fn f",
    };
    for (size_t i = 0; i < LS_LENGTH_OF(misses); i++) {
        cr_assert_eq(find(misses[i], false), 1, "%s", misses[i]);
        cr_assert_not_null(found.items[0].mistake, "%s", misses[i]);
    }
}

Test(directive, a_list_file_holds_only_comments_and_directives) {
    cr_assert_eq(
        find("# it's a note\n\n  # lockstep: a.c --fn f\r\n--fn g\n// lockstep: b.c", true), 3);
    assert_directive(0, 3, " a.c --fn f");
    assert_contains(found.items[1].mistake, "# lockstep:");
    cr_assert_eq(found.items[2].line, 5);
}

static ls_status read_options(const char *options, ls_error *error) {
    LS_AUTO(ls_job) *job = NULL;
    return ls_directive_read(&job, &(ls_directive){.options = (char *)options}, "k/a.c", error);
}

Test(directive, refuses_what_it_would_otherwise_misread) {
    assert_ok(read_options("--fn f --cand-cc 'cc -O2'", &error));
    assert_fails(read_options("--fn f --cand-cc ccache cc", &error), LS_E_ARGUMENT, "quotes");
    assert_fails(read_options("--xfail 'slow --ulp 2", &error), LS_E_ARGUMENT, "not closed");
    assert_fails(read_options("--fn f --json out.json", &error), LS_E_ARGUMENT, "whole run");
    assert_fails(read_options("a.c b.c", &error), LS_E_ARGUMENT, "--with");
}

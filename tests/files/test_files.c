#include "compare/diff.h"
#include "files/output.h"
#include "format/wire/wire.h"
#include "result/result.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/files.h>
#include <unistd.h>

TestSuite(files, .init = enter_scratch, .fini = leave_scratch);

typedef struct progress_seen {
    uint64_t calls, done, total;
} progress_seen;

static void record_progress(void *user, const char *what, uint64_t done, uint64_t total) {
    progress_seen *seen = user;
    cr_assert_str_eq(what, "zeros.bin");
    cr_assert_geq(done, seen->done);
    *seen = (progress_seen){seen->calls + 1, done, total};
}

Test(files, progress_through_a_large_file_ends_at_its_size) {
    enum { SIZE = 65 << 20 };
    write_text("zeros.bin", "");
    cr_assert_eq(truncate("zeros.bin", SIZE), 0);
    progress_seen seen = {0};
    ls_files_options options = ls_files_defaults();
    options.raw = "f64";
    options.progress = record_progress;
    options.progress_user = &seen;
    LS_AUTO(ls_report) *report = NULL;
    assert_ok(ls_report_new(&report, &error));
    assert_ok(ls_compare_files(report, "zeros.bin", "zeros.bin", &options, &error));
    cr_assert_eq(ls_report_verdict(report), LS_PASS);
    cr_assert(seen.calls > 2 && seen.done == SIZE && seen.total == SIZE);
}

Test(files, null_arguments_are_refused) {
    assert_fails(ls_compare_files(NULL, "a", "b", NULL, &error), LS_E_ARGUMENT, "NULL");
}

/* The place of the first mismatch, or NULL. The reference goes through a recording first. */
static char *first_difference(const char *name, const char *reference, const char *candidate) {
    LS_AUTO(ls_value) *recorded = ls_output_value(name, reference, strlen(reference));
    LS_AUTO(ls_value) *right = ls_output_value(name, candidate, strlen(candidate));
    LS_AUTO(ls_value) *left = NULL;
    LS_AUTO_TEXT wire = {0};
    assert_ok(ls_wire_encode(&wire, recorded, &error));
    assert_ok(
        ls_wire_decode(&left, wire.data, wire.length, (const ls_value *[]){right, NULL}, &error));
    LS_AUTO(ls_diff) *diff = NULL;
    assert_ok(ls_compare(&diff, left, right, NULL, &error));
    return ls_diff_count(diff) ? strdup(ls_diff_at(diff, 0)->at) : NULL;
}

Test(files, the_output_of_a_program_compares_by_its_format) {
    static const struct {
        const char *name, *reference, *sound, *broken, *place;
    } outputs[] = {
        {"stdout", "ok\nsum 0.5\n", "ok\nsum  0.50000001\n", "ok\nsum 0.51\n", "value.line 2.sum"},
        {"a.json", "{\"a\":1,\"b\":2.5}", "{\"b\":2.5000001,\"a\":1.0}", "{\"a\":2,\"b\":2.5}",
         "value[\"a\"]"},
        {"a.csv", "x,y\n1,2.5\n", "x;y\n1;2,5\n", "x,y\n1,2.6\n", "value[\"y\"][0]"},
        {"a.csv", "ok\nx,y\n1,2\n", "ok\nx,y\n1,2.0\n", "x,y\n1,2\n", "value.title"},
        {"cut.json", "[0.5,", "[0.50,", "[0.6,", "value.line 1"},
        {"a.bin", "\1 0.5", "\1 0.5", "\1 0.50", "value"},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(outputs); i++) {
        const char *name = outputs[i].name, *reference = outputs[i].reference;
        LS_AUTO(char) *none = first_difference(name, reference, outputs[i].sound);
        LS_AUTO(char) *place = first_difference(name, reference, outputs[i].broken);
        cr_assert_null(none, "%s: %s", name, none);
        cr_assert_str_eq(or_null(place), outputs[i].place);
    }
}

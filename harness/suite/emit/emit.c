#include "suite/emit/emit.h"

#include "base/error.h"
#include "base/file.h"
#include "signature/sequence/sequence.h"
#include "suite/emit/literal.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEST_FILE_LIMIT = 1 << 30 };

static const char OPENING[] = "/* Regression tests, written by lockstep check --emit-test.\n";

static const char INCLUDES[] =
    " * Build them with: cc FILE.c $(pkg-config --cflags --libs lockstep criterion) */\n"
    "#include <criterion/criterion.h>\n"
    "#include <lockstep/call.h>\n"
    "#include <lockstep/report.h>\n"
    "#include <lockstep/suite.h>\n"
    "#include <math.h>\n"
    "\n"
    "/* The folder that paths start from. Define it when the checkout lies elsewhere. */\n"
    "#ifndef LOCKSTEP_ROOT\n"
    "#define LOCKSTEP_ROOT ";

static const char HELPERS[] =
    "\n#endif\n"
    "\n"
    "static ls_error failure;\n"
    "\n"
    "static void must(ls_status status) { cr_assert_eq(status, LS_OK, \"%s\", failure.message); }\n"
    "\n"
    "static void assert_passes(ls_job *job, ls_value *calls) {\n"
    "    ls_result *result = NULL;\n"
    "    must(ls_job_run(&result, job, calls, &failure));\n"
    "    const ls_verdict verdict = ls_result_verdict(result);\n"
    "    char *report = ls_result_text(result, false);\n"
    "    if (verdict != LS_SKIPPED) cr_expect_eq(verdict, LS_PASS, \"%s\", report);\n"
    "    ls_text_free(report);\n"
    "    ls_result_free(result);\n"
    "    ls_value_free(calls);\n"
    "    ls_job_free(job);\n"
    "    if (verdict == LS_SKIPPED) cr_skip_test(\"this CPU lacks a feature\");\n"
    "}\n";

static void add_identifier(ls_text *text, const char *name) {
    bool after_word = false;
    for (const char *c = name; *c; c++) {
        const bool is_word = isascii(*c) && isalnum((unsigned char)*c);
        if (is_word || after_word) ls_text_add_bytes(text, is_word ? c : "_", 1);
        after_word = is_word;
    }
    if (after_word) ls_text_add(text, "_");
}

static void add_folder(ls_text *text, const char *folder) {
    ls_text_add(text, "    must(ls_job_set_folder(job, ");
    if (folder[0] != '/') ls_text_add(text, folder[0] ? "LOCKSTEP_ROOT \"/\" " : "LOCKSTEP_ROOT");
    if (folder[0]) ls_text_add_c_string(text, folder, strlen(folder));
    ls_text_add(text, ", &failure));\n");
}

static void add_setting(ls_text *text, ls_option_id id, const char *value) {
    const ls_option *option = ls_option_at(id);
    if (id == LS_OPT_FILE)
        ls_text_add(text, "    must(ls_job_add_file(job, ");
    else
        ls_text_printf(text, "    must(ls_job_set(job, \"%s\", ", option->name);
    if (option->argument)
        ls_text_add_c_string(text, value, strlen(value));
    else
        ls_text_add(text, "NULL");
    ls_text_add(text, ", &failure));\n");
}

static void add_job(ls_text *text, const ls_planned *check, uint64_t seed) {
    ls_text_add(text, "    ls_job *job = NULL;\n    must(ls_job_new(&job, &failure));\n");
    const char *folder = NULL;
    for (size_t i = 0; i < check->job->count; i++) {
        const ls_setting *setting = &check->job->settings[i];
        const unsigned traits = ls_option_at(setting->id)->traits;
        if (traits & (LS_OF_RUN | LS_OF_SEARCH)) continue;
        if (setting->id == LS_OPT_NAME || setting->id == LS_OPT_SEED) continue;
        const char *own_folder = setting->folder ? setting->folder : "";
        if (!folder || strcmp(folder, own_folder) != 0) add_folder(text, folder = own_folder);
        add_setting(text, setting->id, setting->value);
    }
    /* These two decide whatever else the check draws, such as output gradients. */
    add_setting(text, LS_OPT_NAME, check->name);
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, seed);
    if (seed) add_setting(text, LS_OPT_SEED, digits);
}

/* Turns are written as users write them, with their arguments by name. */
static void add_call(ls_text *text, const ls_value *call, size_t number,
                     const ls_signature *signature) {
    LS_AUTO(ls_value) *named = NULL;
    if (signature && signature->sequence) {
        LS_AUTO(ls_value) *turns = ls_turns_by_name(signature->sequence, call);
        call = named = ls_call_of_turns(ls_value_ref(turns), call);
        text->failed |= !named;
    }
    ls_text_add_shared_buffers(text, call, number);
    ls_text_add(text, "    must(ls_append(calls, ");
    ls_text_add_call(text, call, number, signature);
    ls_text_add(text, "));\n");
}

void ls_text_add_test(ls_text *text, const ls_planned *check, const ls_result *result,
                      const ls_signature *signature) {
    ls_text_add(text, "\nTest(regression, ");
    add_identifier(text, check->name);
    ls_text_printf(text, "%zu) {\n", check->position + 1);
    add_job(text, check, result->seed);
    const size_t count = ls_length(result->calls);
    if (count) {
        ls_text_add(text, "\n    ls_value *calls = ls_container(LS_LIST, 0, NULL);\n");
        if (count > 1) ls_text_add(text, "    /* The last call fails only after the others. */\n");
    }
    for (size_t i = 0; i < count; i++) add_call(text, ls_item(result->calls, i), i + 1, signature);
    ls_text_printf(text, "    assert_passes(job, %s);\n}\n", count ? "calls" : "NULL");
}

ls_status ls_tests_check_file(const char *file, ls_error *error) {
    struct stat found;
    if (stat(file, &found) != 0 || found.st_size == 0) return LS_OK;
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_file_read(&text, file, TEST_FILE_LIMIT, error));
    if (strncmp(text.data, OPENING, strlen(OPENING)) == 0) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "--emit-test would overwrite %s, which lockstep did not write: choose another "
                   "name",
                   file);
}

ls_status ls_tests_write(const char *file, const ls_text *tests, ls_error *error) {
    LS_AUTO(char) *root = getcwd(NULL, 0);
    if (!root) return ls_fail_errno(error, "cannot tell the current folder, for %s", file);
    LS_AUTO_TEXT text = {0};
    ls_text_add(&text, OPENING);
    ls_text_add(&text, INCLUDES);
    ls_text_add_c_string(&text, root, strlen(root));
    ls_text_add(&text, HELPERS);
    ls_text_add(&text, ls_text_string(tests));
    if (text.failed || tests->failed) return ls_fail_memory(error);
    return ls_file_write(file, text.data, text.length, error);
}

#include "suite/side/side.h"

#include "base/error.h"
#include "base/file.h"
#include "path/program/builder.h"
#include "signature/sequence/sequence.h"
#include "suite/options/directive.h"
#include "toolchain/toolchain.h"
#include <ctype.h>
#include <string.h>

static const struct {
    const char *prefix;
    ls_side_kind kind;
    bool has_function;
} PREFIXES[] = {
    {"py:", LS_SIDE_PYTHON, true},
    {"exec:", LS_SIDE_EXEC, false},
    {"expect:", LS_SIDE_EXPECT, false},
    {"golden:", LS_SIDE_GOLDEN, false},
};

/* One name, a pattern of names, or a sequence of them. In C++, names are also like `ns::f`, `f<8>`
 * and `f(const float *, int)`. */
static bool names_functions(const char *text) {
    enum { FIRST_BEYOND_ASCII = 0x80 };
    for (const char *c = text; *c; c++) {
        if (c > text && (*c == '<' || *c == '(')) {
            if (!(c = ls_closing_bracket(c))) return false;
        } else if (c > text && c[0] == ':' && c[1] == ':') {
            c++;
        } else if (!isalnum((unsigned char)*c) && !strchr("_$*?[]!,+ ", *c) &&
                   !(*c == '-' && strchr(text, '[')) && (unsigned char)*c < FIRST_BEYOND_ASCII) {
            return false;
        }
    }
    return *text && !isdigit((unsigned char)*text);
}

/* The last that is not half of a `::`. */
static const char *find_colon(const char *text) {
    const char *found = NULL;
    for (const char *c = text; (c = strchr(c, ':')); c += strspn(c, ":"))
        if (c[1] != ':') found = c;
    return found;
}

/* Reads "FILE" or "FILE:NAME". */
static ls_status read_file_and_name(ls_side_spec *side, const char *text, ls_error *error) {
    const char *colon = find_colon(text);
    const bool has_name = colon && (side->kind == LS_SIDE_PYTHON || names_functions(colon + 1));
    side->target = has_name ? strndup(text, (size_t)(colon - text)) : strdup(text);
    side->function = has_name ? strdup(colon + 1) : NULL;
    return !side->target || (has_name && !side->function) ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_side_read(ls_side_spec *side, const ls_setting *setting, ls_error *error) {
    const char *text = setting->value;
    side->folder = setting->folder;
    if (names_functions(text)) {
        side->function = strdup(text);
        return side->function ? LS_OK : ls_fail_memory(error);
    }
    for (size_t i = 0; i < LS_LENGTH_OF(PREFIXES); i++) {
        const size_t length = strlen(PREFIXES[i].prefix);
        if (strncmp(text, PREFIXES[i].prefix, length) != 0 || !text[length]) continue;
        side->kind = PREFIXES[i].kind;
        if (PREFIXES[i].has_function) return read_file_and_name(side, text + length, error);
        side->target = strdup(text + length);
        return side->target ? LS_OK : ls_fail_memory(error);
    }
    LS_TRY(read_file_and_name(side, text, error));
    if (ls_is_source_file(side->target)) return LS_OK;
    side->kind = LS_SIDE_LIBRARY;
    if (!ls_language_of(side->target)->dialect) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s %s is none of NAME, file.c[:NAME], lib.so[:NAME], py:file.py:NAME, "
                   "exec:COMMAND, expect:FILE and golden:DIR. Other files may be .cpp, .f90, .rs, "
                   ".S, .asm, .o or .a",
                   ls_option_at(setting->id)->name, text);
}

static void add_command_on(ls_text *text, const ls_words *words, const char *file) {
    LS_AUTO_WORDS filled = {0};
    ls_words_add_replacing(&filled, words, LS_SOURCE_MARK, file);
    text->failed |= filled.failed;
    for (size_t i = 0; i < filled.count; i++) {
        if (i) ls_text_add(text, " ");
        ls_text_add_shell_word(text, filled.items[i]);
    }
}

/* A command runs in a fresh folder, so it gets the file's absolute name. */
static ls_status fill_in_file(ls_side_spec *side, const ls_job *job, ls_error *error) {
    const bool may_follow = side->kind == LS_SIDE_EXEC || side->kind == LS_SIDE_EXPECT;
    if (!(side->follows_file = may_follow && strstr(side->target, LS_SOURCE_MARK))) return LS_OK;
    const ls_setting *file = ls_job_last(job, LS_OPT_FILE);
    if (!file)
        return ls_fail(error, LS_E_ARGUMENT,
                       LS_SOURCE_MARK " stands for each FILE: name some, or a folder");
    LS_AUTO(char) *absolute = ls_absolute_name(file->folder, file->value);
    if (!absolute) return ls_fail_memory(error);
    LS_AUTO_WORDS words = {0};
    ls_text filled = {0};
    if (side->kind == LS_SIDE_EXEC) {
        LS_TRY(ls_words_split(&words, side->target, error));
        add_command_on(&filled, &words, absolute);
    } else {
        if (ls_starts_with(side->target, LS_SOURCE_MARK)) side->folder = file->folder;
        ls_text_add_replacing(&filled, side->target, strlen(side->target), LS_SOURCE_MARK,
                              file->value);
    }
    free(side->target);
    return (side->target = ls_text_take(&filled)) ? LS_OK : ls_fail_memory(error);
}

static ls_status adopt_builder(ls_side_spec *side, const ls_job *job, ls_error *error) {
    const ls_option_id builder = side->is_reference ? LS_OPT_REF_BUILD : LS_OPT_CAND_BUILD;
    const ls_option_id compiler = side->is_reference ? LS_OPT_REF_CC : LS_OPT_CAND_CC;
    if (!ls_job_has(job, builder)) return LS_OK;
    const ls_option_id other = ls_job_has(job, compiler)    ? compiler
                               : ls_job_has(job, LS_OPT_FN) ? LS_OPT_FN
                               : side->is_reference         ? LS_OPT_REF
                                                            : LS_OPT_CAND;
    if (ls_job_has(job, other))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s builds FILE into a whole program, so it cannot go with %s",
                       ls_option_at(builder)->name, ls_option_at(other)->name);
    side->kind = LS_SIDE_BUILD;
    side->follows_file = true;
    return LS_OK;
}

static ls_status adopt_library(ls_side_spec *candidate, const ls_job *job, ls_error *error) {
    if (candidate->target || !ls_job_names_function(job)) return LS_OK;
    LS_EACH_SETTING(library, job, LS_OPT_CAND_FROM) {
        candidate->kind = LS_SIDE_LIBRARY;
        candidate->folder = library->folder;
        return (candidate->target = strdup(library->value)) ? LS_OK : ls_fail_memory(error);
    }
    return LS_OK;
}

static ls_status require_corpus_side(const ls_side_spec *side, const ls_side_spec *other,
                                     ls_error *error) {
    if (side->kind == LS_SIDE_EXPECT && !side->is_reference)
        return ls_fail(error, LS_E_ARGUMENT, "expect: can only be the reference");
    if (!other->follows_file || side->kind != LS_SIDE_SOURCE || ls_is_source_file(side->target))
        return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   side->is_reference
                       ? "%s is not C, so it needs a reference: give --ref-build, --ref "
                         "'exec:COMMAND {src}' or --ref 'expect:{src}.expected'"
                       : "%s is not C, so it needs a candidate: give --cand-build or --cand "
                         "'exec:COMMAND {src}'",
                   side->target);
}

/* A side without a file of its own lies in FILE, or else in the other side's source. */
static ls_status default_target(ls_side_spec *side, const ls_side_spec *other, const ls_job *job,
                                ls_error *error) {
    if (side->target) return LS_OK;
    const ls_setting *file = ls_job_last(job, LS_OPT_FILE);
    if (!file && !(other->target && other->kind == LS_SIDE_SOURCE))
        return ls_fail(error, LS_E_ARGUMENT,
                       "no file holds the %s: name a C file, or give %s file.c:NAME",
                       side->is_reference ? "reference" : "candidate",
                       side->is_reference ? "--ref" : "--cand");
    side->target = strdup(file ? file->value : other->target);
    side->folder = file ? file->folder : other->folder;
    if (side->target && side->kind == LS_SIDE_SOURCE && ls_job_names_function(job) &&
        !ls_language_of(side->target)->dialect)
        side->kind = LS_SIDE_LIBRARY;
    return side->target ? LS_OK : ls_fail_memory(error);
}

static ls_status default_function(ls_side_spec *side, const ls_side_spec *other, const ls_job *job,
                                  ls_error *error) {
    const char *name = ls_job_has(job, LS_OPT_FN) ? ls_job_text(job, LS_OPT_FN) : other->function;
    if (side->function || !name) return LS_OK;
    side->function = strdup(name);
    return side->function ? LS_OK : ls_fail_memory(error);
}

static bool only_records(const ls_side_spec *reference, const ls_job *job) {
    if (!ls_job_has(job, LS_OPT_RECORD) || !ls_job_has(job, LS_OPT_REF)) return false;
    const bool is_file_the_candidate = reference->target && ls_job_has(job, LS_OPT_FILE);
    const bool is_fn_the_candidate = reference->function && ls_job_has(job, LS_OPT_FN);
    return !is_file_the_candidate && !is_fn_the_candidate && !ls_job_has(job, LS_OPT_CAND) &&
           !ls_job_has(job, LS_OPT_CAND_CC) && !ls_job_has(job, LS_OPT_CAND_BUILD);
}

ls_status ls_sides_read(ls_sides *out, const ls_job *job, ls_error *error) {
    ls_side_spec *reference = &out->reference, *candidate = &out->candidate;
    reference->is_reference = true;
    if (ls_job_has(job, LS_OPT_REF))
        LS_TRY(ls_side_read(reference, ls_job_last(job, LS_OPT_REF), error));
    out->only_records = only_records(reference, job);
    const ls_setting *path = ls_job_last(job, out->only_records ? LS_OPT_REF : LS_OPT_CAND);
    if (path) LS_TRY(ls_side_read(candidate, path, error));
    if (!out->only_records) LS_TRY(adopt_library(candidate, job, error));
    ls_side_spec *const both[] = {reference, candidate};
    for (size_t i = 0; i < LS_LENGTH_OF(both); i++) {
        LS_TRY(fill_in_file(both[i], job, error));
        LS_TRY(adopt_builder(both[i], job, error));
        LS_TRY(default_target(both[i], both[!i], job, error));
    }
    for (size_t i = 0; i < LS_LENGTH_OF(both); i++)
        LS_TRY(require_corpus_side(both[i], both[!i], error));
    LS_TRY(default_function(reference, candidate, job, error));
    return default_function(candidate, reference, job, error);
}

bool ls_sides_are_one_source(const ls_sides *sides) {
    const ls_side_spec *one = &sides->reference, *other = &sides->candidate;
    if (one->kind != LS_SIDE_SOURCE || other->kind != LS_SIDE_SOURCE) return false;
    if (one->function && other->function && strcmp(one->function, other->function) != 0)
        return false;
    LS_AUTO(char) *file = ls_file_join(one->folder, one->target),
                  *other_file = ls_file_join(other->folder, other->target);
    return file && other_file && ls_is_same_file(file, other_file);
}

bool ls_side_is_program(const ls_side_spec *side) {
    return side->kind == LS_SIDE_EXEC || side->kind == LS_SIDE_BUILD ||
           side->kind == LS_SIDE_EXPECT;
}

bool ls_job_checks_corpus(const ls_job *job) {
    for (size_t i = 0; i < job->count; i++) {
        const ls_setting *each = &job->settings[i];
        if (each->id == LS_OPT_REF_BUILD || each->id == LS_OPT_CAND_BUILD) return true;
        if ((each->id == LS_OPT_REF || each->id == LS_OPT_CAND) &&
            strstr(each->value, LS_SOURCE_MARK))
            return true;
    }
    return false;
}

bool ls_job_expects(const ls_job *job, const char *file) {
    static const char start[] = "expect:" LS_SOURCE_MARK;
    const char *reference = ls_job_text(job, LS_OPT_REF);
    return reference && ls_starts_with(reference, start) && reference[strlen(start)] &&
           ls_file_has_extension(file, reference + strlen(start));
}

ls_status ls_sides_require_two(const ls_sides *sides, const ls_job *job, ls_error *error) {
    /* Each of these gives a single function something to be compared with. */
    static const ls_option_id purposes[] = {LS_OPT_FN, LS_OPT_REF_CC, LS_OPT_CAND_CC, LS_OPT_SPLIT,
                                            LS_OPT_BACKWARD};
    const bool has_reference = ls_job_has(job, LS_OPT_REF);
    if (has_reference == ls_job_has(job, LS_OPT_CAND) || sides->only_records) return LS_OK;
    for (size_t i = 0; i < LS_LENGTH_OF(purposes); i++)
        if (ls_job_has(job, purposes[i])) return LS_OK;
    if (!sides->candidate.function || !ls_sides_are_one_source(sides)) return LS_OK;
    const char *function = sides->candidate.function;
    return ls_fail(error, LS_E_ARGUMENT,
                   "%s would be compared with itself: name the other side with %s, or use --fn %s "
                   "to compare two builds of it",
                   function, has_reference ? "--cand" : "--ref", function);
}

void ls_side_clear(ls_side_spec *side) {
    free(side->target);
    free(side->function);
    *side = (ls_side_spec){0};
}

void ls_sides_clear(ls_sides *sides) {
    ls_side_clear(&sides->reference);
    ls_side_clear(&sides->candidate);
}

bool ls_job_names_function(const ls_job *job) {
    bool named = ls_job_has(job, LS_OPT_FN);
    for (size_t i = 0; i < job->count && !named; i++) {
        const ls_setting *setting = &job->settings[i];
        if (setting->id != LS_OPT_REF && setting->id != LS_OPT_CAND) continue;
        ls_side_spec side = {0};
        named = ls_side_read(&side, setting, NULL) == LS_OK && side.function;
        ls_side_clear(&side);
    }
    return named;
}

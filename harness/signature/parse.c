/* Running lockstep-parse on a file, a header or a prototype. */
#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "signature/unit.h"
#include "worker/parse/protocol.h"
#include <string.h>
#include <unistd.h>

#define COMMON_INCLUDES "#include <stddef.h>\n#include <stdint.h>\n"

static const double TIMEOUT_SECONDS = 120;
static const size_t OUTPUT_LIMIT = (size_t)256 << 20;

static const char *prefix_of(const char *flag, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (strncmp(flag, *prefixes, strlen(*prefixes)) == 0) return *prefixes;
    return NULL;
}

/* Keeps the flags that change declarations and that gcc and libclang read alike. */
static void add_shared_flags(ls_words *argv, const char *const *flags) {
    static const char *const with_value[] = {"-I",      "-D",         "-U",       "-isystem",
                                             "-iquote", "-idirafter", "-include", NULL};
    static const char *const alone[] = {"-std=", "-m", "-fshort-enums", "-fpack-struct", NULL};
    static const char *const foreign_with_value[] = {"-mllvm", "-Xclang", "-Xlinker", NULL};
    for (; flags && *flags; flags++) {
        const char *option = prefix_of(*flags, with_value);
        if (ls_list_contains(foreign_with_value, *flags)) {
            flags += flags[1] != NULL;
        } else if (option && strcmp(option, *flags) == 0) {
            if (!flags[1]) return;
            ls_words_add(argv, *flags++);
            ls_words_add(argv, *flags);
        } else if (option || prefix_of(*flags, alone)) {
            ls_words_add(argv, *flags);
        } else if (strcmp(*flags, "-fopenmp") == 0) {
            ls_words_add(argv, "-D_OPENMP=201511");
        }
    }
}

static ls_status fail_parse(ls_capture *capture, const char *subject, ls_error *error) {
    ls_text *words = &capture->err;
    if (capture->timed_out || capture->overflowed)
        return ls_fail(error, LS_E_LIMIT, "%s has too many declarations to read", subject);
    if (!words->length) ls_text_add_wait_status(words, capture->wait_status);
    if (words->length && words->data[words->length - 1] == '\n')
        ls_text_truncate(words, words->length - 1);
    return ls_fail(error, LS_E_BUILD, "cannot read the declarations of %.300s:\n%s", subject,
                   ls_text_string(words));
}

typedef struct request {
    const char *mode, *source, *wanted, *folder;
    const char *subject; /* What messages call the source. */
    const char *const *flags;
} request;

static ls_status run_parser(ls_text *out, const request *job, ls_error *error) {
    LS_AUTO(char) *parser = NULL;
    LS_TRY(ls_helper_file(&parser, "lockstep-parse", error));
    LS_AUTO_WORDS argv = {0};
    ls_words_add_all(&argv, (const char *const[]){parser, job->mode, job->source,
                                                  job->wanted ? job->wanted : "", NULL});
    add_shared_flags(&argv, job->flags);
    if (argv.failed) return ls_fail_memory(error);

    LS_AUTO_CAPTURE capture = {.timeout = TIMEOUT_SECONDS, .limit = OUTPUT_LIMIT};
    const ls_command command = {.argv = ls_words_list(&argv), .folder = job->folder};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (!ls_capture_succeeded(&capture)) return fail_parse(&capture, job->subject, error);
    ls_text_add(out, ls_text_string(&capture.out));
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_unit_parse(ls_text *out, const char *file, const char *wanted,
                        const char *const *flags, const char *folder, ls_error *error) {
    LS_AUTO(char) *place = ls_file_join(folder, file);
    /* A name that starts with a dash would pass for a flag. */
    LS_AUTO(char) *source = ls_format("%s%s", file[0] == '-' ? "./" : "", file);
    if (!place || !source) return ls_fail_memory(error);
    if (access(place, R_OK) != 0) return ls_fail_errno(error, "cannot read %s", place);
    const request job = {LS_PARSE_FILE, source, wanted, folder, file, flags};
    return run_parser(out, &job, error);
}

static ls_status read_text(ls_unit **out, const ls_text *source, const char *wanted,
                           const char *subject, const char *const *flags, ls_error *error) {
    if (source->failed) return ls_fail_memory(error);
    LS_AUTO_TEXT output = {0};
    const request job = {LS_PARSE_TEXT, ls_text_string(source), wanted, NULL, subject, flags};
    LS_TRY(run_parser(&output, &job, error));
    return ls_unit_read(out, ls_text_string(&output), error);
}

/* Headers that are slow to read or that define common words, with a sign that they are needed. */
static const struct {
    const char *sign, *header;
} occasional_headers[] = {
    {"bool", "stdbool.h"},      {"complex", "complex.h"},  {"ssize_t", "sys/types.h"},
    {"off_t", "sys/types.h"},   {"FILE", "stdio.h"},       {"__m64", "immintrin.h"},
    {"__m128", "immintrin.h"},  {"__m256", "immintrin.h"}, {"__m512", "immintrin.h"},
    {"__mmask", "immintrin.h"},
};

ls_status ls_signature_from_prototype(ls_signature **out, const char *prototype,
                                      const char *const *flags, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !prototype) return ls_fail(error, LS_E_ARGUMENT, "there is no prototype to read");
    LS_AUTO_TEXT source = {0};
    ls_text_add(&source, COMMON_INCLUDES);
    for (size_t i = 0; i < LS_LENGTH_OF(occasional_headers); i++)
        if (strstr(prototype, occasional_headers[i].sign))
            ls_text_printf(&source, "#include <%s>\n", occasional_headers[i].header);
    ls_text_printf(&source, "%s\n;\n", prototype);

    LS_AUTO(char) *subject = ls_format("'%s'", prototype);
    if (!subject) return ls_fail_memory(error);
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(read_text(&unit, &source, NULL, subject, flags, error));
    if (!unit->function_count)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%.300s declares no function; write a prototype such as "
                       "'float sum(const float *x, size_t n)'",
                       subject);
    *out = LS_TAKE(unit->functions[unit->function_count - 1].signature);
    return LS_OK;
}

static ls_status read_header(ls_signature **out, const char *preamble, const char *header,
                             const char *name, const char *const *flags, ls_error *error) {
    LS_AUTO_TEXT source = {0};
    ls_text_printf(&source, "%s" COMMON_INCLUDES "#include \"%s\"\n", preamble, header);
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(read_text(&unit, &source, name, header, flags, error));
    const ls_function *function = NULL;
    const ls_status status = ls_unit_function(&function, unit, name, error);
    if (status == LS_OK) return ls_signature_copy(out, function->signature, error);
    ls_error_prefix(error, "%s", header);
    return status;
}

ls_status ls_signature_from_header(ls_signature **out, const char *header, const char *function,
                                   const char *const *flags, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !header || !function)
        return ls_fail(error, LS_E_ARGUMENT, "a header and a function's name are needed");
    if (!*header || strpbrk(header, "\"\r\n"))
        return ls_fail(error, LS_E_ARGUMENT, "#include cannot name the header '%s'", header);
    ls_error first = {0};
    const ls_status status = read_header(out, "", header, function, flags, &first);
    /* glibc declares sincosf, memrchr and others only on request. */
    if (status == LS_E_SIGNATURE)
        return read_header(out, "#define _GNU_SOURCE 1\n", header, function, flags, error);
    if (status != LS_OK && error) *error = first;
    return status;
}

/* Running lockstep-parse on a file, a header or a prototype. */
#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "signature/unit.h"
#include "worker/parse/protocol.h"
#include <string.h>

#define COMMON_INCLUDES "#include <stddef.h>\n#include <stdint.h>\n"

static const double TIMEOUT_SECONDS = 120;
static const size_t OUTPUT_LIMIT = (size_t)256 << 20;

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

ls_status ls_unit_parse(ls_text *out, const ls_parse_request *request, ls_error *error) {
    LS_AUTO(char) *parser = NULL;
    LS_TRY(ls_helper_file(&parser, "lockstep-parse", error));
    LS_AUTO_WORDS argv = {0};
    ls_words_add_all(&argv, (const char *const[]){parser, request->mode, request->source,
                                                  request->wanted ? request->wanted : "", NULL});
    ls_words_add_all(&argv, request->flags);
    if (argv.failed) return ls_fail_memory(error);

    LS_AUTO_CAPTURE capture = {.timeout = TIMEOUT_SECONDS, .limit = OUTPUT_LIMIT};
    LS_TRY(ls_process_run(&capture, &(ls_command){.argv = ls_words_list(&argv)}, error));
    if (!ls_capture_succeeded(&capture)) return fail_parse(&capture, request->subject, error);
    ls_text_add(out, ls_text_string(&capture.out));
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

/* The public functions name no compiler, so libclang stands in, with the flags that they heed. */
static void add_heeded_flags(ls_words *heeded, const char *const *flags) {
    static const char *const with_value[] = {"-I",      "-D",         "-U",       "-isystem",
                                             "-iquote", "-idirafter", "-include", NULL};
    static const char *const prefixes[] = {
        "-I", "-D", "-U", "-i", "-std=", "-m", "-fshort-enums", "-fpack-struct"};
    for (; flags && *flags; flags++) {
        if (ls_list_contains(with_value, *flags) && flags[1]) {
            ls_words_add(heeded, *flags++);
            ls_words_add(heeded, *flags);
            continue;
        }
        for (size_t i = 0; i < LS_LENGTH_OF(prefixes) && strcmp(*flags, "-mllvm") != 0; i++)
            if (ls_starts_with(*flags, prefixes[i])) ls_words_add(heeded, *flags);
    }
}

static ls_status read_with_libclang(ls_unit **out, const char *text, const char *wanted,
                                    const char *subject, const void *flags, ls_error *error) {
    LS_AUTO_WORDS heeded = {0};
    add_heeded_flags(&heeded, flags);
    if (heeded.failed) return ls_fail_memory(error);
    const ls_parse_request request = {LS_PARSE_TEXT, text, wanted, subject, ls_words_list(&heeded)};
    LS_AUTO_TEXT output = {0};
    LS_TRY(ls_unit_parse(&output, &request, error));
    return ls_unit_read(out, ls_text_string(&output), error);
}

static ls_status read_text(ls_unit **out, const ls_text *source, const char *wanted,
                           const char *subject, ls_text_reader reader, ls_error *error) {
    if (source->failed) return ls_fail_memory(error);
    return reader.read(out, ls_text_string(source), wanted, subject, reader.user, error);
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

ls_status ls_signature_read_prototype(ls_signature **out, const char *prototype,
                                      ls_text_reader reader, ls_error *error) {
    LS_AUTO_TEXT source = {0};
    ls_text_add(&source, COMMON_INCLUDES);
    for (size_t i = 0; i < LS_LENGTH_OF(occasional_headers); i++)
        if (strstr(prototype, occasional_headers[i].sign))
            ls_text_printf(&source, "#include <%s>\n", occasional_headers[i].header);
    ls_text_printf(&source, "%s\n;\n", prototype);

    LS_AUTO(char) *subject = ls_format("'%s'", prototype);
    if (!subject) return ls_fail_memory(error);
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(read_text(&unit, &source, NULL, subject, reader, error));
    if (!unit->function_count)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%.300s declares no function; write a prototype such as "
                       "'float sum(const float *x, size_t n)'",
                       subject);
    *out = LS_TAKE(unit->functions[unit->function_count - 1].signature);
    return LS_OK;
}

ls_status ls_unit_read_header(ls_unit **out, const char *header, const char *wanted,
                              bool with_extensions, ls_text_reader reader, ls_error *error) {
    if (!*header || strpbrk(header, "\"\r\n"))
        return ls_fail(error, LS_E_ARGUMENT, "#include cannot name the header '%s'", header);
    LS_AUTO_TEXT source = {0};
    ls_text_printf(&source, "%s" COMMON_INCLUDES "#include \"%s\"\n",
                   with_extensions ? "#define _GNU_SOURCE 1\n" : "", header);
    return read_text(out, &source, wanted, header, reader, error);
}

static ls_status find_in_header(ls_signature **out, const char *header, const char *name,
                                bool with_extensions, ls_text_reader reader, ls_error *error) {
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(ls_unit_read_header(&unit, header, name, with_extensions, reader, error));
    const ls_function *function = NULL;
    const ls_status status = ls_unit_function(&function, unit, name, error);
    if (status == LS_OK) return ls_signature_copy(out, function->signature, error);
    ls_error_prefix(error, "%s", header);
    return status;
}

ls_status ls_signature_read_header(ls_signature **out, const char *header, const char *function,
                                   ls_text_reader reader, ls_error *error) {
    ls_error first = {0};
    const ls_status status = find_in_header(out, header, function, false, reader, &first);
    /* glibc declares sincosf, memrchr and others only on request. */
    if (status == LS_E_SIGNATURE) return find_in_header(out, header, function, true, reader, error);
    if (status != LS_OK && error) *error = first;
    return status;
}

ls_status ls_signature_from_prototype(ls_signature **out, const char *prototype,
                                      const char *const *flags, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !prototype) return ls_fail(error, LS_E_ARGUMENT, "there is no prototype to read");
    return ls_signature_read_prototype(out, prototype, (ls_text_reader){read_with_libclang, flags},
                                       error);
}

ls_status ls_signature_from_header(ls_signature **out, const char *header, const char *function,
                                   const char *const *flags, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !header || !function)
        return ls_fail(error, LS_E_ARGUMENT, "a header and a function's name are needed");
    return ls_signature_read_header(out, header, function,
                                    (ls_text_reader){read_with_libclang, flags}, error);
}

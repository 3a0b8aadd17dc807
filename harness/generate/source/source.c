/* What all sources share, and those that a program gives. */
#include "generate/source/source.h"

#include "format/contents.h"
#include <string.h>

ls_source *ls_source_new(const char *name) {
    LS_AUTO(ls_source) *source = calloc(1, sizeof *source);
    if (!source || !(source->name = strdup(name))) return NULL;
    return LS_TAKE(source);
}

void ls_source_free(ls_source *source) {
    if (!source) return;
    free(source->name);
    ls_value_free(source->items);
    ls_contents_free(source->text);
    free(source->records);
    ls_words_clear(&source->files);
    ls_words_clear(&source->left_out);
    ls_words_clear(&source->rows_left_out);
    ls_source_free(source->inner);
    free(source);
}

static void add_batch(ls_text *text, const ls_source *source, uint64_t index) {
    const uint64_t first = index * source->batch;
    ls_text_printf(text, "batch %ju of %s, from ", (uintmax_t)index + 1, source->name);
    if (source->inner->files.count > 0)
        ls_text_add_case(text, source->inner, first);
    else
        ls_text_printf(text, "case %ju", (uintmax_t)first + 1);
}

void ls_text_add_case(ls_text *text, const ls_source *source, uint64_t index) {
    if (source->inner)
        add_batch(text, source, index);
    else if (source->files.count > 0)
        ls_text_add(text, source->files.items[index]);
    else if (source->length == 1)
        ls_text_add(text, source->name);
    else
        ls_text_printf(text, "case %ju of %s", (uintmax_t)index + 1, source->name);
}

void ls_error_prefix_case(ls_error *error, const ls_source *source, uint64_t index) {
    LS_AUTO_TEXT name = {0};
    ls_text_add_case(&name, source, index);
    ls_error_prefix(error, "%s", ls_text_string(&name));
}

ls_status ls_source_case(ls_value **out, const ls_source *source, uint64_t index,
                         const ls_source_reader *reader, ls_error *error) {
    if (!reader->signature) return source->read(out, source, index, reader, error);
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(source->read(&call, source, index, reader, error));
    const ls_status status = ls_signature_bind(out, reader->signature, call, error);
    if (status != LS_OK) ls_error_prefix_case(error, source, index);
    return status;
}

static ls_status read_generated(ls_value **out, const ls_source *source, uint64_t index,
                                const ls_source_reader *reader, ls_error *error) {
    ls_draw_restart(reader->draw, reader->seed, index);
    LS_AUTO(ls_value) *call = source->generator(reader->draw, source->user);
    if (!ls_call_args(call))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the generator gave %s for index %ju: return ls_call(...)",
                       call ? "a value that is not a call" : "NULL", (uintmax_t)index);
    *out = LS_TAKE(call);
    return LS_OK;
}

ls_status ls_source_generator(ls_source **out, ls_generator generator, uint64_t length, void *user,
                              ls_error *error) {
    if (out) *out = NULL;
    if (!out || !generator || length == 0)
        return ls_fail(
            error, LS_E_ARGUMENT,
            "ls_source_generator() needs a generator, and a length of 1 or more or LS_ENDLESS");
    ls_source *source = *out = ls_source_new("the generator");
    if (!source) return ls_fail_memory(error);
    source->read = read_generated;
    source->generator = generator;
    source->user = user;
    source->length = length;
    return LS_OK;
}

static ls_status read_listed(ls_value **out, const ls_source *source, uint64_t index,
                             const ls_source_reader *reader, ls_error *error) {
    (void)reader;
    (void)error;
    *out = ls_value_ref(ls_item(source->items, index));
    return LS_OK;
}

ls_status ls_source_calls(ls_source **out, const ls_value *calls, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !ls_is_sequence(calls))
        return ls_fail(error, LS_E_ARGUMENT, "ls_source_calls() needs a list of calls");
    if (ls_length(calls) == 0) return ls_fail(error, LS_E_EMPTY, "the list of calls is empty");
    for (size_t i = 0; i < ls_length(calls); i++)
        if (!ls_call_args(ls_item(calls, i)))
            return ls_fail(error, LS_E_ARGUMENT, "item %zu is not a call: make it with ls_call()",
                           i);
    LS_AUTO(ls_source) *source = ls_source_new("the list of calls");
    if (!source) return ls_fail_memory(error);
    LS_TRY(ls_value_copy(&source->items, calls, error));
    source->read = read_listed;
    source->length = ls_length(calls);
    *out = LS_TAKE(source);
    return LS_OK;
}

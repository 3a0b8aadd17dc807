/* Recorded cases. */
#include "generate/source/source.h"

#include "base/file.h"
#include "format/contents.h"
#include "format/folder.h"
#include "signature/sequence/whole.h"
#include "signature/type.h"
#include <string.h>

/* The only buffer that is read; or, of several, the only one that is not also written. */
static const ls_parameter *only_input(const ls_signature *signature) {
    if (signature->sequence && ls_repeated_step(signature->sequence))
        signature = ls_repeated_step(signature->sequence)->signature;
    const ls_parameter *last[LS_OUT + 1] = {0};
    size_t counts[LS_OUT + 1] = {0};
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (!ls_type_is_buffer(parameter->type) || parameter->fixed) continue;
        last[parameter->direction] = parameter;
        counts[parameter->direction]++;
    }
    if (counts[LS_IN] == 1) return last[LS_IN];
    if (counts[LS_IN] == 0 && counts[LS_INOUT] == 1) return last[LS_INOUT];
    return signature->count == 1 ? signature->parameters : NULL;
}

static void remember(ls_words *names, const char *name) {
    enum { MOST_NAMES = 20 };
    if (names->count < MOST_NAMES && !ls_list_contains(ls_words_list(names), name))
        ls_words_add(names, name);
}

/* The members that name a parameter. If none does they all stay, for binding to complain of. */
static ls_value *known_members(const ls_value *members, const ls_source_reader *reader) {
    if (reader->signature && reader->signature->sequence) return ls_value_ref(members);
    LS_AUTO(ls_value) *known = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; known && reader->signature && i < ls_length(members); i++) {
        const char *name = ls_as_string(ls_key(members, i));
        size_t position;
        if (!ls_signature_find(&position, reader->signature, name)) {
            remember(&reader->unused->unknown, name);
            continue;
        }
        if (reader->signature->parameters[position].fixed) continue;
        if (reader->signature->parameters[position].direction == LS_OUT)
            remember(&reader->unused->outputs, name);
        if (ls_put(known, ls_value_ref(ls_key(members, i)), ls_value_ref(ls_item(members, i))) !=
            LS_OK)
            return NULL;
    }
    if (!known || reader->unused->unknown.failed || reader->unused->outputs.failed) return NULL;
    return ls_value_ref(ls_length(known) ? known : members);
}

static ls_status as_call(ls_value **out, const ls_value *content, const ls_source_reader *reader,
                         ls_error *error) {
    const ls_signature *signature = reader->signature;
    if (ls_value_kind(content) == LS_DICT) {
        *out = ls_call_with_kwargs(ls_call_of(0, NULL), known_members(content, reader));
    } else if (signature) {
        const ls_parameter *input = only_input(signature);
        if (!input)
            return ls_fail(
                error, LS_E_SIGNATURE,
                "it holds one array without a name, and the function does not have exactly "
                "one input buffer: save the inputs by name, as .npz, .safetensors or JSON");
        *out = ls_call_with_kwargs(ls_call_of(0, NULL),
                                   ls_dict(ls_string(input->name), ls_value_ref(content)));
    } else {
        *out = ls_call(ls_value_ref(content));
    }
    return *out ? LS_OK : ls_fail_memory(error);
}

/* A list of numbers costs far more than the tensor that it is converted to, so for a parameter of
 * numbers it becomes one at once. A void * would take that tensor's bytes. */
static ls_value *unpack_for(const ls_parameter *parameter, ls_packed part) {
    const ls_type *leaf = parameter ? ls_type_leaf(parameter->type) : NULL;
    const bool takes_numbers = leaf && parameter->type->kind == LS_TYPE_POINTER &&
                               leaf->kind == LS_TYPE_NUMBER && !ls_type_is_spelled(leaf, "void");
    return takes_numbers ? ls_unpack_dense(part) : ls_unpack(part);
}

static ls_value *unpack_case(ls_packed part, const ls_signature *signature) {
    if (!signature) return ls_unpack(part);
    if (part.kind != LS_PACKED_DICT) return unpack_for(only_input(signature), part);
    LS_AUTO(ls_value) *members = ls_container_for(LS_DICT, part.length);
    for (ls_packed_items each = ls_packed_items_of(part); ls_packed_next(&each);) {
        ls_value *name = ls_string_n(each.key.data, each.key.length);
        size_t position;
        const bool known = name && ls_signature_find(&position, signature, ls_as_string(name));
        ls_value *member = unpack_for(known ? &signature->parameters[position] : NULL, each.item);
        if (ls_put(members, name, member) != LS_OK) return NULL;
    }
    return LS_TAKE(members);
}

static ls_status read_file(ls_contents **out, ls_words *rows_left_out, const char *file,
                           ls_error *error) {
    LS_AUTO_TEXT rows = {0};
    LS_TRY(ls_contents_read(out, &rows, file, NULL, error));
    if (rows.length) remember(rows_left_out, rows.data);
    return rows.failed || rows_left_out->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_content(ls_value **out, const ls_source *source, uint64_t index,
                              const ls_source_reader *reader, ls_error *error) {
    *out = ls_value_ref(ls_item(source->items, index));
    if (*out) return LS_OK;
    LS_AUTO(ls_contents) *opened = NULL;
    if (!source->text)
        LS_TRY(read_file(&opened, &reader->unused->rows, source->files.items[index], error));
    const ls_contents *contents = source->text ? source->text : opened;
    const char *tree = contents->packed.tree;
    if (!tree) return ls_contents_load(out, contents, error);
    *out =
        unpack_case(source->records ? ls_packed_at(tree, source->records[index]) : contents->packed,
                    reader->signature);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status read_recorded(ls_value **out, const ls_source *source, uint64_t index,
                               const ls_source_reader *reader, ls_error *error) {
    LS_AUTO(ls_value) *content = NULL;
    LS_TRY(read_content(&content, source, index, reader, error));
    const ls_status status = as_call(out, content, reader, error);
    if (status != LS_OK) ls_error_prefix_case(error, source, index);
    return status;
}

static bool is_list_of_cases(ls_packed content) {
    for (ls_packed_items each = ls_packed_items_of(content); ls_packed_next(&each);)
        if (each.item.kind != LS_PACKED_DICT) return false;
    return ls_packed_is_list(content);
}

static ls_status index_records(ls_source *source, ls_packed list, ls_error *error) {
    source->records = calloc(list.length, sizeof *source->records);
    if (!source->records) return ls_fail_memory(error);
    source->length = 0;
    for (ls_packed_items each = ls_packed_items_of(list); each.left; ls_packed_next(&each))
        source->records[source->length++] = (uint32_t)each.offset;
    return LS_OK;
}

static ls_status refuse_empty(const ls_source *source, ls_error *error) {
    return ls_fail(error, LS_E_EMPTY, "%s holds no cases: record some, or leave it out",
                   source->name);
}

/* Only its content tells how many cases a lone file has, so it is read at once. */
static ls_status open_file(ls_source *source, ls_error *error) {
    LS_AUTO(ls_contents) *contents = NULL;
    LS_TRY(read_file(&contents, &source->rows_left_out, source->name, error));
    source->length = 1;
    const ls_packed text = contents->packed;
    if (text.tree) {
        source->text = LS_TAKE(contents);
        if ((ls_packed_is_container(text) || text.kind == LS_PACKED_STRING) && !text.length)
            return refuse_empty(source, error);
        return is_list_of_cases(text) ? index_records(source, text, error) : LS_OK;
    }
    LS_AUTO(ls_value) *content = NULL;
    LS_TRY(ls_contents_load(&content, contents, error));
    if ((ls_is_container(content) || ls_as_string(content)) && !ls_length(content))
        return refuse_empty(source, error);
    source->items = ls_list(LS_TAKE(content));
    return source->items ? LS_OK : ls_fail_memory(error);
}

static int in_natural_order(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* A name such as .gitkeep is no case that was missed, but a hidden folder or data file may be. */
static void add_hidden(ls_source *source, const ls_words *names) {
    for (size_t i = 0; i < names->count; i++) {
        LS_AUTO(char) *file = ls_file_join(source->name, names->items[i]);
        if (!file || ls_is_data_file_name(file) || ls_is_folder(file))
            ls_words_add(&source->left_out, names->items[i]);
    }
}

static ls_status open_folder(ls_source *source, ls_error *error) {
    LS_AUTO_DATA_FOLDER listing = {0};
    LS_TRY(ls_data_folder_list(&listing, source->name, error));
    add_hidden(source, &listing.left_out);
    const ls_words names = listing.files;
    if (names.count == 0)
        return ls_fail(error, LS_E_EMPTY, "%s has no files: put one there for each case",
                       source->name);
    /* Batches join consecutive cases, so step2 must come before step10. */
    qsort(names.items, names.count, sizeof *names.items, in_natural_order);
    /* Plain text is a case for a function of a string, but beside data files it is a README. */
    bool has_data = false;
    for (size_t i = 0; i < names.count; i++) has_data |= ls_is_data_file_name(names.items[i]);
    for (size_t i = 0; i < names.count; i++) {
        if (has_data && !ls_is_data_file_name(names.items[i])) {
            ls_words_add(&source->left_out, names.items[i]);
            continue;
        }
        LS_AUTO(char) *file = ls_file_join(source->name, names.items[i]);
        if (!file) return ls_fail_memory(error);
        ls_words_add(&source->files, file);
    }
    source->length = source->files.count;
    return source->files.failed || source->left_out.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_source_files(ls_source **out, const char *file_or_folder, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file_or_folder)
        return ls_fail(error, LS_E_ARGUMENT, "ls_source_files() needs a file or a folder");
    LS_AUTO(ls_source) *source = ls_source_new(file_or_folder);
    if (!source) return ls_fail_memory(error);
    source->read = read_recorded;
    source->is_recorded = true;
    LS_TRY(ls_is_folder(file_or_folder) ? open_folder(source, error) : open_file(source, error));
    *out = LS_TAKE(source);
    return LS_OK;
}

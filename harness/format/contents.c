#include "format/contents.h"

#include "base/error.h"
#include "base/file.h"
#include "format/array/npy.h"
#include "format/json/json.h"
#include "format/number.h"
#include <lockstep/format.h>
#include <string.h>
#include <sys/param.h>

static bool format_by_extension(ls_file_format *out, const char *file) {
    static const struct {
        const char *extension;
        ls_file_format format;
    } known[] = {
        {".npy", LS_FORMAT_NPY},
        {".npz", LS_FORMAT_ZIP},
        {".safetensors", LS_FORMAT_SAFETENSORS},
        {".json", LS_FORMAT_JSON},
        {".jsonl", LS_FORMAT_JSON_LINES},
        {".ndjson", LS_FORMAT_JSON_LINES},
        {".csv", LS_FORMAT_TABLE},
        {".tsv", LS_FORMAT_TABLE},
        {".txt", LS_FORMAT_LOG},
        {".log", LS_FORMAT_LOG},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(known); i++) {
        *out = known[i].format;
        if (ls_file_has_extension(file, known[i].extension)) return true;
    }
    return false;
}

bool ls_is_data_file_name(const char *file) {
    ls_file_format format;
    return format_by_extension(&format, file) && format != LS_FORMAT_LOG;
}

static bool is_pickle(const ls_contents *contents) {
    static const char *const extensions[] = {".pt", ".pth", ".ckpt", ".pkl", ".pickle"};
    static const char old_torch_file[] = "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46";
    for (size_t i = 0; i < LS_LENGTH_OF(extensions); i++)
        if (ls_file_has_extension(contents->file, extensions[i])) return true;
    return ls_slice_starts_with(contents->mapping.bytes, old_torch_file);
}

/* The header is JSON after a length of eight bytes, whose last is zero. */
static bool looks_like_safetensors(ls_slice bytes) {
    return bytes.length > sizeof(uint64_t) && bytes.data[sizeof(uint64_t) - 1] == '\0' &&
           ls_slice_starts_with(ls_slice_from(bytes, sizeof(uint64_t)), "{\"");
}

static bool looks_like_text(ls_slice text) {
    enum { SAMPLE = 1 << 16 };
    for (size_t i = 0; i < MIN(text.length, SAMPLE); i++) {
        const unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' && (!c || !strchr("\a\b\t\n\v\f\r\x1A\x1B", c))) return false;
    }
    return true;
}

/* A short or constant dump may be printable by chance, so it takes lines or words as well. */
static bool is_plainly_text(const ls_contents *contents) {
    enum { CHANCE_LENGTH = 4 };
    const ls_slice bytes = contents->mapping.bytes;
    if (ls_file_has_extension(contents->file, ".bin") ||
        ls_file_has_extension(contents->file, ".raw") || !looks_like_text(bytes) ||
        ls_slice_valid_utf8(bytes) < bytes.length)
        return false;
    if (bytes.length <= CHANCE_LENGTH) return ls_slice_at(bytes, bytes.length - 1) == '\n';
    return memchr(bytes.data, '\n', bytes.length) || memchr(bytes.data, ' ', bytes.length);
}

static ls_file_format detect_format(const ls_contents *contents, bool raw) {
    const ls_slice bytes = contents->mapping.bytes;
    ls_file_format format;
    if (ls_slice_starts_with(bytes, LS_NPY_MAGIC)) return LS_FORMAT_NPY;
    if (ls_slice_starts_with(bytes, "PK\3\4")) return LS_FORMAT_ZIP;
    if (format_by_extension(&format, contents->file)) return format;
    if (raw) return LS_FORMAT_RAW;
    return looks_like_safetensors(bytes) ? LS_FORMAT_SAFETENSORS : LS_FORMAT_LOG;
}

ls_status ls_raw_dtype(ls_dtype *out, const char *name, ls_error *error) {
    if (ls_dtype_from_name(out, name)) return LS_OK;
    LS_AUTO_TEXT names = {0};
    for (ls_dtype dtype = LS_B8; dtype <= LS_F8_E5M2; dtype++)
        ls_text_printf(&names, " %s", ls_dtype_name(dtype));
    return ls_fail(error, LS_E_ARGUMENT, "--raw %s: the dtype must be one of%s", name,
                   ls_text_string(&names));
}

static ls_status read_raw(ls_contents *contents, const char *dtype, ls_error *error) {
    ls_array array = {.rank = 1, .file = contents->file, .mapping = &contents->mapping};
    LS_TRY(ls_raw_dtype(&array.dtype, dtype, error));
    const size_t length = contents->mapping.bytes.length, size = ls_dtype_size(array.dtype);
    if (length % size)
        return ls_fail(error, LS_E_FORMAT,
                       "%zu bytes are not a whole number of %s elements: it is cut short, or "
                       "--raw names the wrong dtype",
                       length, dtype);
    array.count = length / size;
    array.shape[0] = (int64_t)array.count;
    contents->value = ls_array_value(&array);
    return contents->value ? LS_OK : ls_fail_memory(error);
}

static ls_status parse_text(ls_contents *contents, bool spaces, ls_error *error) {
    const ls_status status = contents->format == LS_FORMAT_TABLE
                                 ? ls_table_read(&contents->table, contents->text, spaces, error)
                                 : ls_json_pack(&contents->packed, &contents->tree, contents->text,
                                                contents->format == LS_FORMAT_JSON_LINES, error);
    ls_mapping_drop(&contents->mapping, 0, contents->mapping.bytes.length);
    return status;
}

static ls_status read_text(ls_contents *contents, ls_error *error) {
    const ls_status status =
        ls_slice_decode(&contents->text, &contents->decoded, contents->mapping.bytes, error);
    /* Past the limit only a log goes on, and a refusal must be quick. */
    if (status == LS_OK &&
        (contents->format == LS_FORMAT_LOG || contents->text.length <= LS_MAX_HELD_BYTES))
        contents->utf8_length = ls_slice_valid_utf8(contents->text);
    if (contents->format == LS_FORMAT_LOG && status != LS_E_MEMORY) {
        if (status != LS_OK || !looks_like_text(contents->text))
            contents->format = LS_FORMAT_UNKNOWN;
        return LS_OK;
    }
    LS_TRY(status);
    return parse_text(contents, false, error);
}

static ls_status read_any(ls_contents *contents, const char *raw, ls_error *error) {
    if (ls_slice_starts_with(contents->mapping.bytes, "version https://git-lfs."))
        return ls_fail(error, LS_E_FORMAT,
                       "it is a Git LFS pointer, not the data: run git lfs pull");
    if (is_pickle(contents))
        return ls_fail(error, LS_E_FORMAT, "it is a PyTorch file or a pickle; " LS_PYTORCH_ADVICE);
    contents->format = detect_format(contents, raw);
    contents->is_text_despite_raw =
        contents->format == LS_FORMAT_RAW && contents->may_be_text && is_plainly_text(contents);
    if (contents->is_text_despite_raw) contents->format = LS_FORMAT_LOG;
    switch (contents->format) {
    case LS_FORMAT_NPY: return ls_npy_read(contents, error);
    case LS_FORMAT_ZIP: return ls_npz_read(contents, error);
    case LS_FORMAT_SAFETENSORS: return ls_safetensors_read(contents, error);
    case LS_FORMAT_RAW: return read_raw(contents, raw, error);
    default: return read_text(contents, error);
    }
}

static ls_status name_file(const ls_contents *contents, ls_status status, ls_error *error) {
    if (status != LS_OK) ls_error_prefix(error, "%s", contents->file);
    return status;
}

static ls_contents *new_contents(const char *file) {
    LS_AUTO(ls_contents) *contents = calloc(1, sizeof *contents);
    if (contents) contents->file = strdup(file);
    return contents && contents->file ? LS_TAKE(contents) : NULL;
}

static ls_status open_file(ls_contents **out, const char *file, const char *raw, bool may_be_text,
                           ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_contents) *contents = new_contents(file);
    if (!contents) return ls_fail_memory(error);
    contents->may_be_text = may_be_text;
    LS_TRY(ls_mapping_open(&contents->mapping, file, error));
    LS_TRY(name_file(contents, read_any(contents, raw, error), error));
    *out = LS_TAKE(contents);
    return LS_OK;
}

ls_status ls_contents_open(ls_contents **out, const char *file, const char *raw, ls_error *error) {
    return open_file(out, file, raw, true, error);
}

ls_status ls_contents_parse(ls_contents **out, const char *file, ls_slice bytes, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_contents) *contents = new_contents(file);
    if (!contents) return ls_fail_memory(error);
    contents->mapping.bytes = bytes;
    LS_TRY(name_file(contents, read_any(contents, NULL, error), error));
    *out = LS_TAKE(contents);
    return LS_OK;
}

ls_status ls_contents_parse_log(ls_contents *log, ls_error *error) {
    const char first = ls_slice_at(ls_slice_trim(log->text), 0);
    log->format = first == '[' || first == '{' ? LS_FORMAT_JSON : LS_FORMAT_TABLE;
    return name_file(log, parse_text(log, true, error), error);
}

ls_status ls_contents_pack(ls_contents *contents, ls_table_layout layout, ls_error *error) {
    if (contents->format != LS_FORMAT_TABLE) return LS_OK;
    return ls_table_pack(&contents->packed, &contents->tree, &contents->table, layout, error);
}

ls_status ls_contents_refuse_unknown(const ls_contents *contents, ls_error *error) {
    return ls_fail(error, LS_E_FORMAT,
                   "%s is in no known format, and has NUL or control bytes, which text does not: "
                   "if it is a bare dump of "
                   "numbers, give their dtype, as in --raw f32",
                   contents->file);
}

static ls_status load_member(ls_value **out, const ls_value *member, ls_error *error) {
    if (ls_as_array(member)) return ls_array_load(out, ls_as_array(member), error);
    *out = ls_value_ref(member);
    return LS_OK;
}

ls_status ls_contents_load(ls_value **out, const ls_contents *contents, ls_error *error) {
    const ls_value *value = contents->value;
    *out = NULL;
    if (contents->format == LS_FORMAT_UNKNOWN) return ls_contents_refuse_unknown(contents, error);
    if (!value) {
        *out = contents->packed.tree ? ls_unpack(contents->packed)
                                     : ls_string_n(contents->text.data, contents->text.length);
        return *out ? LS_OK : ls_fail_memory(error);
    }
    if (ls_value_kind(value) != LS_DICT) return load_member(out, value, error);
    LS_AUTO(ls_value) *dict = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; dict && i < ls_length(value); i++) {
        ls_value *member;
        LS_TRY(load_member(&member, ls_item(value, i), error));
        if (ls_put(dict, ls_value_ref(ls_key(value, i)), member) != LS_OK)
            return ls_fail_memory(error);
    }
    *out = LS_TAKE(dict);
    return *out ? LS_OK : ls_fail_memory(error);
}

void ls_contents_free(ls_contents *contents) {
    if (!contents) return;
    ls_value_free(contents->value);
    ls_value_free(contents->metadata);
    if (contents->zip) zip_discard(contents->zip);
    ls_mapping_close(&contents->mapping);
    ls_text_clear(&contents->decoded);
    ls_text_clear(&contents->tree);
    ls_table_clear(&contents->table);
    free(contents->file);
    free(contents);
}

ls_status ls_contents_read(ls_contents **out, ls_text *left_out, const char *file, const char *raw,
                           ls_error *error) {
    LS_AUTO(ls_contents) *contents = NULL;
    LS_TRY(open_file(&contents, file, raw, false, error));
    const ls_table *table = &contents->table;
    /* A report can say what was assumed, but a value cannot. */
    if (table->guess.length)
        return ls_fail(error, LS_E_FORMAT, "%s: %s: save it with commas between cells", file,
                       table->guess.data);
    if (left_out && table->gaps.inner)
        ls_text_printf(left_out, "empty rows from line %zu of %s", table->gaps.first_line, file);
    else if (left_out && table->title.length && table->title.data[0] != '#')
        ls_text_printf(left_out, "the title of %s", file);
    LS_TRY(ls_contents_pack(contents, LS_TABLE_COLUMNS, error));
    *out = LS_TAKE(contents);
    return LS_OK;
}

ls_status ls_read_file(ls_value **out, const char *file, const ls_read_options *options,
                       ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file) return ls_fail(error, LS_E_ARGUMENT, "ls_read_file was given NULL");
    ls_read_options adopted = ls_read_defaults();
    LS_TRY(ls_options_adopt(&adopted, options, error));
    LS_AUTO(ls_contents) *contents = NULL;
    LS_TRY(ls_contents_read(&contents, NULL, file, adopted.raw, error));
    return ls_contents_load(out, contents, error);
}

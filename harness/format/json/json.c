/* Packs what yajl finds, and refuses what a value would hold inexactly. */
#include "format/json/json.h"

#include "base/error.h"
#include "format/json/feed.h"
#include "format/number.h"
#include "value/value.h"
#include <lockstep/format.h>
#include <string.h>

typedef struct open_container {
    size_t offset, items;
} open_container;

typedef struct json_reader {
    ls_json_feed feed;
    ls_text *tree;
    bool several;
    size_t repeated_key; /* Its offset in the tree. A second reading finds it in the text. */
    size_t depth;
    open_container open[LS_MAX_DEPTH + 1]; /* The first is the list of all values. */
} json_reader;

/* yajl goes on while callbacks return true. */
static int stop(json_reader *reader, ls_status refusal) {
    reader->feed.refusal = refusal;
    return false;
}

static size_t current_line(const json_reader *reader) {
    return ls_slice_line(reader->feed.text, ls_json_feed_offset(&reader->feed) - 1);
}

static bool count_item(json_reader *reader) {
    if (reader->tree->failed) return stop(reader, ls_fail_memory(reader->feed.error));
    if (!reader->open[reader->depth].items++ || reader->depth || reader->several) return true;
    return stop(reader, ls_fail(reader->feed.error, LS_E_FORMAT,
                                "line %zu: text follows the JSON value; a file with a value on "
                                "each line needs the extension .jsonl",
                                current_line(reader)));
}

static int add_leaf(json_reader *reader, ls_packed_kind kind, ls_slice text) {
    ls_pack_leaf(reader->tree, kind, text);
    return count_item(reader);
}

static int on_null(void *reader) { return add_leaf(reader, LS_PACKED_NULL, (ls_slice){"", 0}); }

static int on_bool(void *reader, int truth) {
    return add_leaf(reader, truth ? LS_PACKED_TRUE : LS_PACKED_FALSE, (ls_slice){"", 0});
}

static int on_string(void *reader, const unsigned char *text, size_t length) {
    return add_leaf(reader, LS_PACKED_STRING, (ls_slice){(const char *)text, length});
}

static int on_number(void *user, const char *text, size_t length) {
    json_reader *reader = user;
    const ls_json_feed *feed = &reader->feed;
    const ls_slice number = feed->original.length ? feed->original : (ls_slice){text, length};
    if (ls_number_fits(number)) return add_leaf(reader, LS_PACKED_NUMBER, number);
    return stop(reader, ls_fail(feed->error, LS_E_FORMAT,
                                "line %zu: %.*s does not fit in 64 bits: write it as a string",
                                current_line(reader), LS_EXCERPT(number)));
}

static int refuse_key(json_reader *reader, const char *cause) {
    const char *text = reader->feed.text.data;
    const size_t end = ls_json_feed_offset(&reader->feed);
    size_t start = end - 2;
    while (text[start] != '"' || text[start - 1] == '\\') start--;
    return stop(reader,
                ls_json_refuse(&reader->feed, (ls_slice){text + start, end - start}, cause));
}

static int on_key(void *user, const unsigned char *text, size_t length) {
    json_reader *reader = user;
    if (memchr(text, '\0', length))
        return refuse_key(reader, "is a key with a NUL in it: rename it");
    if (reader->tree->length == reader->repeated_key)
        return refuse_key(reader, "is a repeated key: remove or rename one");
    ls_pack_leaf(reader->tree, LS_PACKED_STRING, (ls_slice){(const char *)text, length});
    return true;
}

static int begin(json_reader *reader, ls_packed_kind kind) {
    if (!count_item(reader)) return false;
    if (reader->depth == LS_MAX_DEPTH)
        return stop(reader, ls_fail(reader->feed.error, LS_E_LIMIT,
                                    "line %zu: nesting is deeper than the limit of %d levels",
                                    current_line(reader), LS_MAX_DEPTH));
    reader->open[++reader->depth] = (open_container){ls_pack_open(reader->tree, kind), 0};
    return true;
}

static int on_array(void *reader) { return begin(reader, LS_PACKED_LIST); }
static int on_object(void *reader) { return begin(reader, LS_PACKED_DICT); }

static int on_end(void *user) {
    json_reader *reader = user;
    const open_container last = reader->open[reader->depth--];
    ls_pack_close(reader->tree, last.offset, last.items);
    if (reader->tree->failed) return stop(reader, ls_fail_memory(reader->feed.error));
    const ls_packed closed = ls_packed_at(reader->tree->data, last.offset);
    if (closed.kind != LS_PACKED_DICT || closed.length < 2) return true;
    LS_AUTO_PACKED_KEYS keys = {0};
    if (!ls_packed_keys_sort(&keys, closed))
        return stop(reader, ls_fail_memory(reader->feed.error));
    reader->repeated_key = ls_packed_keys_repeated(&keys);
    return !reader->repeated_key || stop(reader, LS_E_FORMAT);
}

static ls_status read_values(json_reader *reader, ls_slice text, ls_error *error) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_bool,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, reader);
    if (!parser) return ls_fail_memory(error);
    /* Text in another encoding is compared byte for byte. */
    yajl_config(parser, yajl_dont_validate_strings, true);
    yajl_config(parser, yajl_allow_multiple_values, true);
    reader->feed = (ls_json_feed){.parser = parser, .text = text, .error = error};
    reader->depth = 0;
    ls_text_truncate(reader->tree, 0);
    reader->open[0] = (open_container){ls_pack_open(reader->tree, LS_PACKED_LIST), 0};
    const ls_status status = ls_slice_trim(text).length ? ls_json_feed_all(&reader->feed) : LS_OK;
    yajl_free(parser);
    return status;
}

ls_status ls_json_pack(ls_packed *out, ls_text *tree, ls_slice text, bool several,
                       ls_error *error) {
    if (text.length > LS_MAX_HELD_BYTES)
        return ls_fail(error, LS_E_LIMIT,
                       "JSON is limited to %d MiB: save large tensors as .npy or .safetensors",
                       LS_MAX_HELD_BYTES >> 20);
    if (memchr(text.data, '\0', text.length))
        return ls_fail(error, LS_E_FORMAT, "the JSON holds NUL bytes: save it as UTF-8 text");
    json_reader reader = {.tree = tree, .several = several};
    const ls_status status = read_values(&reader, text, error);
    LS_TRY(reader.repeated_key ? read_values(&reader, text, error) : status);
    ls_pack_close(tree, 0, reader.open[0].items);
    if (tree->failed) return ls_fail_memory(error);
    const ls_packed values = ls_packed_at(tree->data, 0);
    *out = several ? values : ls_packed_first(values);
    return several || values.length ? LS_OK : ls_fail(error, LS_E_FORMAT, "the JSON is empty");
}

ls_status ls_json_parse(ls_value **out, ls_slice text, ls_error *error) {
    LS_AUTO_TEXT tree = {0};
    ls_packed root;
    *out = NULL;
    LS_TRY(ls_json_pack(&root, &tree, text, false, error));
    *out = ls_unpack(root);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_value_from_json(ls_value **out, const char *json, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !json) return ls_fail(error, LS_E_ARGUMENT, "ls_value_from_json was given NULL");
    return ls_json_parse(out, (ls_slice){json, strlen(json)}, error);
}
